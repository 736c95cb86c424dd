# A reference to an unhashable object is unhashable.
# language: weakref, ref
import weakref
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
members = set()
try1(hash, weakref.ref(members))
