# A dying reference gets no callback when it takes its own target with it.
# cpython
import weakref
class Plain:
    def __del__(self):
        print("target dies", len(weakref.getweakrefs(self)), weakref.getweakrefcount(self))
class Owning(weakref.ref):
    pass
target = Plain()
reference = Owning(target, print)
reference.target = target
other = weakref.ref(target, lambda dead: print("other callback"))
del target
del reference
