# The collector does not call back a weak reference that is already being deallocated.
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
outer = Ref(Ref(target, len), collect_target)
print("done")
