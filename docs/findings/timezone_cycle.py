# A cycle through the name of a timezone is never collected.
# Fails on CPython 3.14.8 and 3.15.1: python timezone_cycle.py
import datetime, gc, sys
class Spy(datetime.timedelta):
    ...
class Spy2(str):
    ...
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = Spy2()
            obj2 = datetime.timezone(Spy(), obj)
            obj.note = obj2
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
