# A collection during a property's __isabstractmethod__ finalizes in CPython's order.
import gc
gc.collect()
class K0:
    def __del__(self): ...
class K1:
    @property
    def __isabstractmethod__(self):
        self.x = self
        self = None
        gc.collect()
    def __del__(self): ...
r0 = AttributeError()
r0.__context__ = IndexError(K0())
property(K1()).__isabstractmethod__
r0.x = r0
