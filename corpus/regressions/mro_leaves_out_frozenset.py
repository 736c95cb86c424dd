# A frozenset whose MRO leaves out frozenset can be made and shown.
class K0(type):
    def mro(self):
        return [self, object]
class K1(frozenset, metaclass=K0):
    ...
K1()
