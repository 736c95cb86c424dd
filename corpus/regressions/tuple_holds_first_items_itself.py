# The first items that tuple() takes are in no container, which shows in the order of a collection.
import gc
log = []
gc.collect()
class K0:
    def __hash__(self):
        log.append('__hash__')
        self.z = self
        return 0
    def __next__(self):
        log.append('__next__')
        gc.collect()
        raise
r0 = iter({K0(): K0()})
class K1(dict, K0):
    def __hash__(self):
        log.append('__hash__')
        return 0
    def __del__(self): log.append('__del__')
    def __iter__(self):
        log.append('__iter__')
        return self
r1 = K1()
r1[r1] = None
def f0(self):
    log.append('f0')
    [].__init__(r1)
K0.__del__ = f0
tuple(r0)
K0 = r0 = K1 = r1 = f0 = None
gc.collect()
assert log == ['__hash__', '__hash__', 'f0', '__iter__', '__next__', 'f0', '__del__']
