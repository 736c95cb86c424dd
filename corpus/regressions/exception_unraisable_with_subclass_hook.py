# An error in a finalizer calls its metaclass's __subclasscheck__ as often as CPython does.
class K1:
    def __del__(self): raise K0
class K2(type):
    def __subclasscheck__(self, other): ...
class K0(StopIteration, metaclass=K2): ...
K1()
