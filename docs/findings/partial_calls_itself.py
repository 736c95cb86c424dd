# A partial that __setstate__ has made its own function overflows the C stack.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python partial_calls_itself.py
import functools
try:
    obj = functools.partial(KeyError)
    obj2 = list(obj.__reduce__()[2])
    obj2[0] = obj
    obj.__setstate__(tuple(obj2))
    obj()
except Exception:
    pass
