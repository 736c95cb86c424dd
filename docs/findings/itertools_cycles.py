# A cycle through groupby, accumulate, pairwise or zip_longest alone is never collected.
# Fails on CPython 3.14.8 and 3.15.1: python itertools_cycles.py
import gc, itertools, sys
def callback(*args):
    return obj
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = itertools.groupby(b'\xc3\xa9', callback)
            next(obj)
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
