# A dict can be given a class whose base has left dict out of its MRO.
class K0(type):
    def mro(self):
        return [self, object]
class K1(dict, metaclass=K0):
    ...
r0 = K1()
class K2(K1):
    ...
object.__dict__["__class__"].__set__(r0, K2)
