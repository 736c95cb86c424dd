# A proxy has a type and a repr of its own, but forwards __class__ and conversions.
# cpython
import weakref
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
print(bool(p), len(p), type(p), p.__class__, isinstance(p, Row), callable(p))
print(p, bytes(p), format(p), repr(p)[:16], p.__repr__())
dial = Dial()
q = weakref.proxy(dial)
print(type(q), q(5), "ab"[q], int(q))
