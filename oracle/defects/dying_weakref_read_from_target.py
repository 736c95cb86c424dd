# A weak reference that is being deallocated is not handed out as its target's __weakref__.
import weakref
class Plain:
    pass
class Ref(weakref.ref):
    pass
def callback(ref):
    first = target.__weakref__
target = Plain()
Ref(Ref(target), callback)
print(target.__weakref__)
