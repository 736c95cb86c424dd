# When a subclass gets no MRO from new bases, every class keeps its old one.
# cpython
class X:
    where = "X"
class Y:
    where = "Y"
class A(X):
    pass
class Fine(A):
    pass
class Stuck(Y, A):
    pass
before = (A.__mro__, Fine.__mro__)
print(Fine.where)
try:
    A.__bases__ = (Y,)
except TypeError as error:
    print(error)
print(A.__mro__ is before[0], Fine.__mro__ is before[1], Fine.where, A.__base__, Y.__subclasses__())
