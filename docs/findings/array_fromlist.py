# array.fromlist uses a freed item if the item's __index__ empties the list. See gh-144128.
# Fails on CPython 3.15.1: PYTHONMALLOC=debug python array_fromlist.py
import array
class Spy:
    def __index__(*args):
        obj.clear()
try:
    obj2 = array.ArrayType('i')
    obj = [Spy()]
    obj2.fromlist(obj)
except Exception:
    pass
