# A weak reference that is itself garbage dies before finalizers run, though its target lives.
# cpython
import gc
import weakref
class Plain:
    pass
class Holder:
    def __del__(self):
        print(self.reference(), self.reference.__callback__ is print, weakref.getweakrefcount(target))
target = Plain()
holder = Holder()
holder.me = holder
holder.reference = weakref.ref(target, print)
del holder
gc.collect()
del target
