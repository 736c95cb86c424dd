# An iterator over a dict's items crashes if an allocation fails while it is made. See gh-152107.
# Fails on CPython 3.14.8 and 3.15.1: python dict_items_no_memory.py
import _testcapi
for count in range(150):
    try:
        obj = {}.items()
        _testcapi.set_nomemory(count, count + 1)
        try:
            obj2 = obj.__sub__(None)
        finally:
            _testcapi.remove_mem_hooks()
    except Exception:
        pass
