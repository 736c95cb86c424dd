# The repr of a weak reference passes on an exception from its target's __name__.
import weakref
class Odd:
    @property
    def __name__(self):
        raise KeyError(1)
target = Odd()
try:
    repr(weakref.ref(target))
except Exception as error:
    print(type(error).__name__)
