# An iterator over an OrderedDict's items crashes if an allocation fails while it is made.
# Fails on CPython 3.14.8: python odict_items_no_memory.py
import _testcapi, collections, gc
for count in range(150):
    try:
        obj = collections.OrderedDict().items()
        gc.collect()  # empties the free lists
        _testcapi.set_nomemory(count, count + 1)
        try:
            obj.__rsub__(())
        finally:
            _testcapi.remove_mem_hooks()
    except Exception:
        pass
