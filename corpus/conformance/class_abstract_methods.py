# A class with a true `__abstractmethods__` cannot be instantiated by `object.__new__`.
# cpython
class A:
    pass
class Leaf(A):
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: A.__abstractmethods__)
attempt(lambda: type.__abstractmethods__)
attempt(lambda: delattr(A, "__abstractmethods__"))
for names in (("b", "a"), ["only"], [1], 1, ()):
    A.__abstractmethods__ = names
    attempt(lambda: (type(Leaf()), type(A())))
A.__abstractmethods__ = "x"
del A.__abstractmethods__
print(type(A()))
