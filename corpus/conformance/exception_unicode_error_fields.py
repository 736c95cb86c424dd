# A Unicode error's fields can be assigned, and its object is checked only after the other fields are shown.
# cpython
class Reason:
    def __str__(self):
        del error.object
        return "gone"
def show():
    try:
        print(error, error.start, error.end)
    except TypeError as problem:
        print(problem)
for error in (UnicodeEncodeError("e", "ab", 0, 1, "r"), UnicodeDecodeError("e", b"ab", 0, 1, "r")):
    error.start = True
    error.end = 2
    error.encoding = 5
    del error.reason
    show()
    error.object = 1
    show()
    error.reason = Reason()
    show()
try:
    error.start = "0"
except TypeError as problem:
    print(problem)
try:
    del error.end
except TypeError as problem:
    print(problem)
