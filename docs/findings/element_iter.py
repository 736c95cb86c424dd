# Element.iter uses a tag that its own __eq__ has freed. See gh-148625.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python element_iter.py
import _elementtree
class Spy:
    def __eq__(*args):
        obj.tag = None
        return NotImplemented
try:
    obj = _elementtree.Element(Spy())
    obj2 = obj.iter(0)
    next(obj2)
except Exception:
    pass
