# A proxy is unhashable whatever its referent is.
# language: weakref, proxy
import weakref
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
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
try1(hash, p)
try1(hash, q)
