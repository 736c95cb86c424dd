# pairwise uses a freed iterator if that iterator exhausts it. See gh-149557.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python pairwise_reentered.py
import itertools
class Spy:
    def __getitem__(self, *args):
        global obj, obj2
        if next(turns, 0):
            obj = list(obj3)
            obj2 = list(obj3)
        return b'ab'[args[0]]
try:
    turns = iter([1])
    obj3 = itertools.pairwise(Spy())
    next(obj3)
except Exception:
    pass
