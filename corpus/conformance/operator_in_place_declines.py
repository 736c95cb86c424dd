# An in-place method that returns NotImplemented gives way to the plain method.
# language: Data model, Emulating numeric types
class Counter:
    def __isub__(self, other):
        print("isub")
        return NotImplemented
    def __sub__(self, other):
        return "sub"
x = Counter()
x -= 1
print(x)
