# A dead proxy keeps its identity and its type, but cannot be compared even with itself.
# cpython
import weakref
class Quitter:
    def __len__(self):
        owners.clear()
        print("alive inside len:", ref() is not None)
        return 4
    def __call__(self, x):
        return x
owners = [Quitter()]
ref = weakref.ref(owners[0])
p = weakref.proxy(owners[0])
print(len(p), ref())
print(p is p, p in [p], callable(p), type(p).__name__, repr(p)[-7:])
try:
    p == p
except Exception as e:
    print(type(e).__name__, e)
try:
    p[0] = 1
except Exception as e:
    print(type(e).__name__, e)
