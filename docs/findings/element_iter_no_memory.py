# Element.iter and itertext crash if an allocation fails. See gh-148731.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python element_iter_no_memory.py
import _elementtree, _testcapi
for count in range(150):
    try:
        obj = _elementtree.Element(None)
        _testcapi.set_nomemory(count, count + 1)
        try:
            obj.itertext()
        finally:
            _testcapi.remove_mem_hooks()
    except Exception:
        pass
