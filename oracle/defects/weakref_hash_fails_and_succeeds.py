# A weak reference's hash fails as its target's did.
import weakref
class Target:
    def __hash__(self):
        global target
        target = None
    def __del__(self):
        Target.__hash__ = lambda self: 0
        hash(reference)
target = Target()
reference = weakref.ref(target)
try:
    hash(reference)
except TypeError:
    print("TypeError")
