# A collection during str of an OSError sees its fields in CPython's order.
import gc
gc.collect()
class K0:
    def __del__(self): ...
    def __repr__(self):
        gc.collect()
        return 'x'
class K1(K0):
    def __eq__(self, other): getattr(list, 'append')(r0, r0)
r0 = [K1()]
None in r0
r1 = OSError(K0(), K0())
str(r1)
def f0(self):
    self.x = self
    return '\ud800'
K0.__repr__ = f0
str(r1)
