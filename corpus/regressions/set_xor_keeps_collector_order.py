# A collection inside a set's ^= sees the same objects, in the same order, as in CPython.
import gc
gc.collect()
class K0:
    def __hash__(self): return 0
    def __eq__(self, other): gc.collect(0)
class K1(set):
    def __hash__(self): return 0
    def __del__(self): ...
r0 = K1()
r0.__ixor__(K1([frozenset([(K0(), 0)])]))
r0.__ixor__(K1([frozenset([(0, K1())]), K1([r0]), K1([None])]))
