# A proxy names its referent's type when that cannot serve an operation.
# cpython
import weakref
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class Row(list):
    def __str__(self):
        return "a row"
    def __bytes__(self):
        return b"row"
class Dial:
    def __call__(self, x):
        return [x]
    def __index__(self):
        return 1
row = Row()
p = weakref.proxy(row)
dial = Dial()
q = weakref.proxy(dial)
try1(next, p)
try1(len, q)
try1(weakref.proxy, p)
try:
    p.absent
except Exception as e:
    print(type(e).__name__, e)
