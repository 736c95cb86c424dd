# Storing in a class releases the old attribute when CPython does, with collections in its finalizer.
import gc
from builtins import super as super_
gc.collect()
class K0: ...
class K1:
    def __del__(self): gc.collect(0)
def f0(self): gc.collect()
K0.__del__ = f0
r0 = K0()
class K2(type):
    x = K0()
    def __setattr__(self, arg, extra):
        try: del r1.x
        except: pass
        return super_(K2, self).__setattr__(arg, extra)
r1 = K2('A', (), {})
setattr(r1, 'x', K1())
class K3: x = K1()
try: r1.__bases__ = None
except: pass
def f1(self): ...
K1.__del__ = f1
