# A cycle through the intern dict of an expat parser is never collected.
# Fails on CPython 3.14.8 and 3.15.1: python expat_intern_cycle.py
import gc, pyexpat, sys
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = []
            obj2 = pyexpat.ParserCreate(intern={None: obj})
            obj.append(obj2)
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
