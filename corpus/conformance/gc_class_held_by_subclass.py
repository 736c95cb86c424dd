# A subclass keeps its base alive until its __bases__ change.
# cpython
import gc
import weakref
class Base:
    pass
parent = type("Parent", (Base,), {})
child = type("Child", (parent,), {})
ref = weakref.ref(parent)
del parent
gc.collect()
print("held by a subclass", ref())
child.__bases__ = (Base,)
gc.collect()
print(ref(), Base.__subclasses__())
