# A list that a finalizer grows during a collection lets its items die in CPython's order.
import gc
gc.collect()
class K0:
    def __del__(self):
        r0.append(r0)
        r0.insert(0, r1)
class K1:
    def __del__(self): ...
class K2(GeneratorExit):
    def __del__(self): gc.collect()
r1 = K2(K2())
gc.collect(0)
r1.__init__({K1(): None})
r0 = K0()
r0 = [(K0(),)]
gc.collect()
