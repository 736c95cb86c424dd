# __parameters__ of a GenericAlias or Union leaks if a hook reads it while it is computed.
# Fails on CPython 3.14.8 and 3.15.1: python parameters_leak.py
import gc, sys, types
class Spy:
    @property
    def __typing_subst__(*args):
        if next(turns, 0):
            obj.__parameters__
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            turns = iter([1])
            obj = types.GenericAlias(None, Spy())
            obj2 = obj.__parameters__
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
