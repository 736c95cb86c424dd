# Assigning __bases__ replaces a class's shared weak reference, and its cached hash, unless a variable holds it.
import weakref
class Meta(type):
    def __hash__(cls):
        print("hashed")
        return 0
made = Meta("Made", (), {})
hash(weakref.ref(made))
made.__bases__ = (object,)
held = weakref.ref(made)
hash(held)
made.__bases__ = (object,)
hash(weakref.ref(made))
