# A Connection leaks if a callback's finalizer initialises it again while it is being closed.
# Fails on CPython 3.14.8 and 3.15.1: python sqlite_second_init.py
import gc, sqlite3, sys
class Spy:
    def __del__(*args):
        obj.__init__('ab')
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = sqlite3.Connection('4s')
            obj.set_trace_callback(Spy())
            obj.__init__('ab')
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
