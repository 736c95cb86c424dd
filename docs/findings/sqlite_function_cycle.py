# A cycle through a function or aggregate of a Connection is never collected.
# Fails on CPython 3.14.8 and 3.15.1: python sqlite_function_cycle.py
import gc, sqlite3, sys
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = sqlite3.Connection(b'%s')
            obj2 = obj.create_function('ab', 0, obj)
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
