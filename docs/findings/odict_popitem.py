# OrderedDict.popitem retains NULL if a finalizer finds a key in the order that is gone from the dict. See gh-154817.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python odict_popitem.py
import collections
class Spy:
    def __del__(*args):
        obj.popitem()
try:
    obj = collections.OrderedDict()
    obj[None] = Spy()
    obj.clear()
except Exception:
    pass
