# executescript leaks if the authorizer closes the connection.
# Fails on CPython 3.14.8 and 3.15.1: python sqlite_closed_by_authorizer.py
import gc, sqlite3, sys
def callback(*args):
    obj.close()
counts = []
for _ in range(3):
    for _ in range(200):
        try:
            obj = sqlite3.Connection('UTC')
            obj.set_authorizer(callback)
            obj.create_window_function('utf-16', 0, 0)
            obj2 = obj.executescript('select ?')
        except Exception:
            pass
    gc.collect(), sys._clear_internal_caches()
    counts.append(sys.getallocatedblocks())
assert abs(counts[2] - counts[1]) < 150, f'objfuzz: sys.getallocatedblocks() went {counts}'
