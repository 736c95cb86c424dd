# Outside a collection an object is marked as finalized only after its finalizer returns.
# cpython
import gc
class Phoenix:
    def __del__(self):
        global saved
        print(gc.is_finalized(self), gc.is_tracked(self))
        saved = self
Phoenix()
print(gc.is_finalized(saved), gc.is_tracked(saved), gc.is_finalized(1), gc.is_finalized([]))
