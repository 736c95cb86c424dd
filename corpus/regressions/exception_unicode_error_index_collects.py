# A collection in the __index__ of a UnicodeTranslateError's argument leaves objects in CPython's order.
import gc
gc.collect()
class K0:
    def __del__(self): ...
class K1:
    def __del__(self): ...
def f0(self):
    gc.collect()
    return 0
K0.__index__ = f0
r0 = UnicodeTranslateError('x', K0(), 0, 'a b')
r0.y = r0
f0.y = K1()
gc.collect()
