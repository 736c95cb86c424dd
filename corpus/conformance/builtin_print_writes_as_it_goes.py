# print writes each piece before it converts the next.
# cpython
class Chatty:
    def __str__(self):
        print("inside")
        return "chatty"
class Broken:
    def __str__(self):
        raise ValueError
print(1, Chatty(), 2)
try:
    print("before", Broken(), "after")
except ValueError:
    print("failed")
print()
