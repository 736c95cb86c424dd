# The weak reference that is being deallocated has no callback.
import gc
import weakref
class Ref(weakref.ref):
    pass
class Target:
    pass
def collect_target(outer):
    global target
    target.me = target
    target = None
    gc.collect()
target = Target()
outer = Ref(Ref(target), collect_target)
print("done")
