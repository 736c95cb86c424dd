# Dead references compare by identity, and keep only a hash that was taken earlier.
# cpython
import weakref
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class Value:
    def __eq__(self, other):
        print("eq")
        return "same"
    def __hash__(self):
        print("hash")
        return 77
class Named(weakref.ref):
    pass
a = Value()
b = Value()
ra = weakref.ref(a)
rb = Named(b)
table = {ra: "entry"}
print(hash(ra), table[ra])
del a
print(ra == ra, ra == rb, ra != rb, hash(ra), table[ra])
del b
try1(hash, rb)
print(rb == ra, rb == rb)
