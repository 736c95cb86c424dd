# islice, batched and zip_longest use a freed iterator if that iterator exhausts them. See gh-142732.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python islice_reentered.py
import itertools
class Spy:
    def __next__(*args):
        if next(turns, 0):
            list(obj)
            return None
        raise StopIteration
    def __iter__(self, *args):
        return self
try:
    turns = iter([1])
    obj = itertools.islice(Spy(), True, None)
    next(obj)
except Exception:
    pass
