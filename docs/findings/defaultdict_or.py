# defaultdict.__or__ raises SystemError if a subclass's __new__ returns no dict.
# Fails on CPython 3.14.8 and 3.15.1: python defaultdict_or.py
import collections
class Spy(collections.defaultdict):
    def __new__(self, *args):
        if next(turns, 0):
            return None
        return collections.defaultdict.__new__(self)
try:
    turns = iter([0, 1])
    obj = Spy()
    obj | collections.defaultdict()
except SystemError:
    raise
except Exception:
    pass
