# A second XMLParser.__init__ leaks what the first made. See gh-114795.
# Fails on CPython 3.14.8 and 3.15.1: python xmlparser_second_init.py
import _elementtree, gc, sys
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = _elementtree.XMLParser()
            obj2 = obj.__init__()
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
