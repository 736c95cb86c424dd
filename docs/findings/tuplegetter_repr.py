# The repr of a _tuplegetter uses a __doc__ that its own __repr__ has freed.
# Fails on CPython 3.15.1: PYTHONMALLOC=debug python tuplegetter_repr.py
import _collections
class Spy:
    def __repr__(*args):
        del obj.__doc__
try:
    obj = _collections._tuplegetter(0, Spy())
    repr(obj)
except Exception:
    pass
