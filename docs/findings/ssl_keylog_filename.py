# Assigning keylog_filename leaks if the path's __fspath__ assigns it meanwhile.
# Fails on CPython 3.14.8 and 3.15.1: python ssl_keylog_filename.py
import _ssl, gc, sys
class Spy:
    def __fspath__(*args):
        if next(turns, 0):
            obj.keylog_filename = Spy()
        return '{a}'
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            turns = iter([1])
            obj = _ssl._SSLContext(4)
            obj.keylog_filename = Spy()
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
