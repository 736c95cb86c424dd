# An OSError holds its arguments as CPython's does, which shows in the order of a collection.
import gc
gc.collect()
class K0: ...
class K1:
    def __del__(self): ...
class K2:
    def __init__(self): self.x = self
    def __del__(self): ...
r0 = OSError(None, None, None, K2())
r1 = K0()
r1.__dict__ = {None: K1()}
r1.y = r1
gc.collect()
