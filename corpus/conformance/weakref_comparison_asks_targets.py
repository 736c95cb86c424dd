# Comparing live references gives whatever their targets' __eq__ returns, even for one target.
# cpython
import weakref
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
print(ra == rb, ra != rb)
print(ra == ra)
print(weakref.ref.__eq__(ra, a), weakref.ref.__lt__(ra, rb))
