# An OrderedDict's iterator crashes if a key's __hash__ exhausts it.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python odict_iterator.py
import collections
class Spy:
    def __hash__(*args):
        if next(turns, 0):
            list(obj)
        return 0
try:
    turns = iter([0, 0, 1])
    obj = collections.OrderedDict(frozenset([(Spy(), None)])).__iter__()
    next(obj)
except Exception:
    pass
