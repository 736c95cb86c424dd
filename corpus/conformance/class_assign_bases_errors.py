# `__bases__` takes a non-empty tuple of classes that makes no cycle.
# cpython
class Base:
    pass
class A(Base):
    pass
class Leaf(A):
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
for bases in ([], (), (1,), (A,), (Leaf,), (bool,), (Base, Base), (object, Base), (int, str)):
    attempt(lambda: setattr(A, "__bases__", bases))
attempt(lambda: delattr(A, "__bases__"))
print(Leaf.__mro__, Base.__subclasses__())
