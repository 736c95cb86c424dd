# OrderedDict.pop uses a freed node if a key's __eq__ pops that key. See gh-142637.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python odict_pop.py
import collections
class Spy(str):
    def __eq__(self, *args):
        if next(turns, 0):
            obj.pop('a')
        return self
    def __hash__(self, *args):
        return str.__hash__(self)
try:
    turns = iter([0, 1])
    obj = collections.OrderedDict()
    obj.update({Spy('a'): None})
    obj.pop('a')
except Exception:
    pass
