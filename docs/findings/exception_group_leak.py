# BaseExceptionGroup leaks if iterating over its sequence of exceptions fails.
# Fails on CPython 3.14.8: python exception_group_leak.py
import gc, sys
class Spy:
    def __getitem__(*args):
        return None[None]
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = BaseExceptionGroup('{"a": [1, 2.5]}', Spy())
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
