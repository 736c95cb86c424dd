# The finalizer hashes the target, and not the reference.
import weakref
class Target:
    def __hash__(self):
        global target
        target = None
    def __del__(self):
        Target.__hash__ = lambda self: 0
        hash(self)
target = Target()
reference = weakref.ref(target)
try:
    hash(reference)
except TypeError:
    print("TypeError")
