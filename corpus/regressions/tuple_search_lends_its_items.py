# `in` takes no reference to a tuple's item, which shows in the order of a collection during __eq__.
import gc
gc.collect()
class K0:
    def __eq__(self, other): gc.collect()
class K1(tuple):
    def __del__(self): ...
r0 = K1([K1([None])])
K1([K0()]) in r0
r0.__context__ = r0
