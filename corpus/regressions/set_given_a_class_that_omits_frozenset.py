# A frozenset can be given a class whose MRO leaves out frozenset.
class K0(frozenset):
    ...
r0 = K0()
class K1(type):
    def mro(self):
        return [self]
class K2(frozenset, metaclass=K1):
    ...
r0.__class__ = K2
