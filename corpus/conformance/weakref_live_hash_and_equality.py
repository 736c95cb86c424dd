# References to live objects compare and hash as those objects do, and have no order.
# language: weakref, ref
import weakref
class Value:
    def __eq__(self, other):
        return True
    def __hash__(self):
        return 77
class Named(weakref.ref):
    pass
a = Value()
b = Value()
ra = weakref.ref(a)
rb = Named(b)
rb.note = "subclasses have attributes"
table = {ra: "entry"}
print(ra == rb, ra != rb, hash(ra), table[rb], rb.note)
try:
    ra < rb
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
