# Class creation takes no reference to the value of __slots__, which shows in the order of a collection.
import gc
log = []
gc.collect()
class K0:
    def __iter__(self):
        log.append('__iter__')
        self.x = self
        self = K0()
class K1(type):
    def __del__(self): log.append('__del__')
r0 = (K1('B', (), {}),)
def f0(self):
    log.append('f0')
    gc.collect()
K0.__del__ = f0
try: type('_A', (), {'__slots__': K0()})
except: pass
K0 = K1 = r0 = f0 = None
gc.collect()
assert log == ['__iter__', 'f0', '__del__', 'f0']
