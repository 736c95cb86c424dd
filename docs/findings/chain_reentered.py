# chain leaks an iterator if an iterable's __iter__ advances the chain.
# Fails on CPython 3.14.8 and 3.15.1: python chain_reentered.py
import gc, itertools, sys
class Spy:
    def __iter__(*args):
        next(obj)
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = itertools.chain(Spy(), [None])
            obj2 = next(obj)
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
