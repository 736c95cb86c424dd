# A class whose mro hook deletes its __hash__ hashes as in CPython.
class K0(type):
    def mro(self):
        del self.__hash__
        return type.mro(self)
class K1(metaclass=K0):
    def __hash__(): ...
def f0(self): ...
K1.__del__ = f0
frozenset([K1()])
