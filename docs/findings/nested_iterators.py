# Advancing a long chain of iterators, such as filter, enumerate or most of itertools, overflows the C stack. See gh-137894.
# Fails on CPython 3.14.8 and 3.15.1: python nested_iterators.py
try:
    obj = b'N.'
    for obj2 in range(400_000):
        obj = filter(None, obj)
    list(obj)
except Exception:
    pass
