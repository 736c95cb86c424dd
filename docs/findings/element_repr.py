# The repr of an Element uses a tag that its own __repr__ has freed.
# Fails on CPython 3.15.1: PYTHONMALLOC=debug python element_repr.py
import _elementtree
class Spy:
    def __repr__(*args):
        obj.tag = None
try:
    obj = _elementtree.Element(Spy())
    obj.remove(_elementtree.Element(None))
except Exception:
    pass
