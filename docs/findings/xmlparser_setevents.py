# XMLParser._setevents raises SystemError if an allocation fails.
# Fails on CPython 3.14.8 and 3.15.1: python xmlparser_setevents.py
import _elementtree, _testcapi
for count in range(150):
    try:
        obj = _elementtree.XMLParser()
        _testcapi.set_nomemory(count, count + 1)
        try:
            obj._setevents([])
        finally:
            _testcapi.remove_mem_hooks()
    except SystemError:
        raise
    except Exception:
        pass
