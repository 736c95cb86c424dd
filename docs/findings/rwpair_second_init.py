# A second BufferedRWPair.__init__ leaks the reader and the writer.
# Fails on CPython 3.14.8 and 3.15.1: python rwpair_second_init.py
import gc, io, sys
def callback(*args):
    return True
class Spy:
    @property
    def readable(*args):
        return callback
class Spy2:
    def writable(*args):
        return True
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = io.BufferedRWPair(io.StringIO(), io.BytesIO())
            obj2 = obj.__init__(Spy(), Spy2)
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
