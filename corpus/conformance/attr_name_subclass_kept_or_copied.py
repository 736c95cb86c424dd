# A name of a str subclass is kept by an instance and its hooks, but copied by a class.
# cpython
class Name(str):
    pass
class Box:
    def hide(self):
        self.__secret = 1
        self.__open__ = 2
class Spy:
    def __getattr__(self, name):
        return type(name).__name__
c = Box()
setattr(c, Name("plain"), 3)
setattr(Box, Name("shared"), 4)
print(c.plain, type(list(c.__dict__)[0]).__name__, type(list(Box.__dict__)[-1]).__name__)
print(getattr(Spy(), Name("x")), Spy().x)
