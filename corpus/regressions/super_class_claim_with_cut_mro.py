# super treats an object whose __class__ is a fresh class with a shortened MRO as CPython does.
from builtins import super as super_
class K2:
    def __hash__(self): return 0
    @property
    def __class__(self): return K0('B', (), K1())
    def __eq__(self, other): return super_(K0, self)
class K0(type):
    def mro(self): return [self, object]
class K1(dict, metaclass=K0): ...
{K2(): None, 0: None}
