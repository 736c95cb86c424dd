# Element.set uses a freed dict if the key's __hash__ clears the element.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python element_set.py
import _elementtree, gc
class Spy:
    def __hash__(*args):
        obj.clear()
        gc.collect()
        return 0
try:
    obj = _elementtree.Element(None)
    obj.set(Spy(), None)
except Exception:
    pass
