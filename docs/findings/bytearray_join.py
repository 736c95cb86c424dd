# bytearray.join uses a freed item if the item's __buffer__ empties the list and then fails.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python bytearray_join.py
class Spy:
    def __buffer__(*args):
        obj.clear()
try:
    obj2 = bytearray()
    obj = [Spy()]
    obj2.join(obj)
except Exception:
    pass
