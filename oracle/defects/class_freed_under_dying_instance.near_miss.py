# The old class is still reachable when the finalizer collects.
import gc
class Other:
    pass
class Old:
    def __del__(self):
        self.__class__ = Other
        gc.collect()
instance = Old()
del instance
print("done")
