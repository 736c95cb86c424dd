# dict() holds a mapping's list of keys only through an iterator, which a collection can tell.
import gc
log = []
gc.collect()
class K0: ...
class K1: ...
r0 = K1()
def f0(self): log.append('f0')
K1.__del__ = f0
K1.x = K1()
class K2:
    def __getitem__(self, arg):
        log.append('__getitem__')
        gc.collect(0)
    def keys(self):
        log.append('keys')
        return [None, K0()]
r1 = dict(K2())
r0.__dict__ = r1
r1[None] = r0
def f1(self): log.append('f1')
K0.__del__ = f1
K0 = K1 = r0 = f0 = K2 = r1 = f1 = None
gc.collect()
assert log == ['keys', '__getitem__', '__getitem__', 'f0', 'f0', 'f1']
