# A cycle through the iterator of _string.formatter_field_name_split is never collected.
# Fails on CPython 3.14.8 and 3.15.1: python field_name_cycle.py
import _string, gc, sys
class Spy(str):
    ...
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = Spy()
            obj2 = _string.formatter_field_name_split(obj)
            obj.note = obj2
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
