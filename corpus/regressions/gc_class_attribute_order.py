# Cycles that a finalizer makes are collected in CPython's order after the class has changed.
import gc
gc.collect()
class K0: ...
def f0(self): ...
K0.__del__ = f0
class K1: z = K0()
r0 = K1()
gc.collect()
r1 = K1()
def f1(self): r1.x = r1
K1.__del__ = f1
K1()
def f2(self, other): gc.collect()
K1.x = property(None, f2)
