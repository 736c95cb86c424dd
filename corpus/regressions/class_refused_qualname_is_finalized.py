# A class that is refused for its __qualname__ dies when CPython's does, though its finalizer stores in it.
import gc
gc.collect()
class K0:
    def __del__(self): gc.collect()
class K1(type):
    def __del__(self): self.__del__ = None
try: K1('B', (), {'__qualname__': None})
except: pass
K0()
