# Element.__setstate__ uses a key of the state that its own __str__ has freed.
# Fails on CPython 3.15.1: PYTHONMALLOC=debug python element_setstate.py
import _elementtree
class Spy(str):
    def __str__(*args):
        obj.clear()
try:
    obj2 = _elementtree.Element(None)
    obj = {Spy(): None}
    obj2.__setstate__(obj)
except Exception:
    pass
