# A subclass takes its slots from its MRO, not from a base whose own were never updated.
log = []
class K0: ...
class K1(type):
    def mro(self):
        log.append('mro')
        return (self, K0, object)
class K2(metaclass=K1): ...
def f0(self): log.append('f0')
K0.__del__ = f0
def f1(self):
    log.append('f1')
    return super(K1, self).mro()
K1.mro = f1
class K3(K2): ...
class K4: K3()
assert log == ['mro', 'f1', 'f0']
