# A name of a str subclass finds an instance's attribute by its own hash and equality.
# cpython
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, e)
class Alias(str):
    def __hash__(self):
        return hash("target")
    def __eq__(self, other):
        return other == "target"
class Box:
    def hide(self):
        self.__secret = 1
        self.__open__ = 2
c = Box()
c.target = "found by alias"
try2(getattr, c, Alias("something else"))
