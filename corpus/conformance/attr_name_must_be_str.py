# An attribute's name must be a str.
# language: Built-in Functions, getattr
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Box:
    def hide(self):
        self.__secret = 1
        self.__open__ = 2
b = Box()
try2(getattr, b, 5)
try2(hasattr, b, b"x")
try2(delattr, b, None)
try2(object.__getattribute__, b, ("x",))
