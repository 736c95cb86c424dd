# A key of cmp_to_key only borrows its object, which a hook can free during the comparison.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python cmp_to_key.py
import functools
class Spy:
    def __index__(*args):
        del obj.obj
        return 0
try:
    obj = functools.cmp_to_key(int).__call__(Spy())
    obj > obj
except Exception:
    pass
