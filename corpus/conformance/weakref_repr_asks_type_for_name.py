# The repr of a live reference looks up __name__ on the target's type, never on the instance.
# cpython
import weakref
class Named:
    @property
    def __name__(self):
        print("asked")
        return name
class Plain:
    pass
named = Named()
plain = Plain()
plain.__name__ = "unused"
name = "given"
print(repr(weakref.ref(named))[-8:], repr(weakref.ref(Plain))[-8:])
name = 5
print("(" in repr(weakref.ref(named)), "(" in repr(weakref.ref(plain)), "; to 'Plain' at " in repr(weakref.proxy(plain)))
print(repr(weakref.ref(Plain()))[-7:], repr(weakref.proxy(Plain()))[-7:])
