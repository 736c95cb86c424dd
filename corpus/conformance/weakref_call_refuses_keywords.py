# The __call__ of a weak reference checks that keywords are strs, and then refuses them.
# cpython
import weakref
class Reference(weakref.ref):
    def __call__(self):
        pass
reference = Reference(Reference)
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: weakref.ref.__call__(reference, **{None: 0}))
attempt(lambda: weakref.ref.__call__(reference, key=0))
