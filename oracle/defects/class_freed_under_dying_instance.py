# An instance is deallocated safely, even if its finalizer changes its class and has the old one collected.
import gc
class Other:
    pass
class Old:
    def __del__(self):
        self.__class__ = Other
        gc.collect()
instance = Old()
del Old
del instance
print("done")
