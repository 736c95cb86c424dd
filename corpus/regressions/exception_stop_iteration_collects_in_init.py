# Collections during a StopIteration subclass's __init__ finalize in CPython's order.
import gc
gc.collect()
class K0: ...
class K1(StopIteration, K0):
    def __init__(self, other=None):
        gc.collect()
        self.x = self
K1()
r0 = OverflowError()
def f0(self): r0.__dict__[None] = K1()
K0.__del__ = f0
r0.__context__ = K1(K0())
gc.collect()
