# The dead proxy is on the left, so the comparison fails before it takes the live one's referent.
import weakref
class Plain:
    pass
target = Plain()
watch = weakref.ref(target)
live = weakref.proxy(target)
dead = weakref.proxy(Plain())
print(live == live)
try:
    dead == live
except ReferenceError:
    pass
del target
print(watch() is None)
