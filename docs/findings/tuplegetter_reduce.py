# _tuplegetter.__reduce__ raises SystemError once __doc__ has been deleted.
# Fails on CPython 3.14.8 and 3.15.1: python tuplegetter_reduce.py
import _collections
try:
    obj = _collections._tuplegetter(0, None)
    del obj.__doc__
    obj.__reduce__()
except SystemError:
    raise
except Exception:
    pass
