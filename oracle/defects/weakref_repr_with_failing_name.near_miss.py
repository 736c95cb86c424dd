# The repr of a weak reference leaves out a __name__ that is no str.
import weakref
class Odd:
    @property
    def __name__(self):
        return 1
target = Odd()
try:
    print("(" in repr(weakref.ref(target)))
except Exception as error:
    print(type(error).__name__)
