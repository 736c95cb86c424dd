# The callback asks getweakrefs, which skips a dying reference.
import weakref
class Plain:
    pass
class Ref(weakref.ref):
    pass
def callback(ref):
    first = weakref.getweakrefs(target)
target = Plain()
Ref(Ref(target), callback)
print(target.__weakref__)
