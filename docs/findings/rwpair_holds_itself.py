# A BufferedRWPair that is its own writer overflows the C stack.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python rwpair_holds_itself.py
import io
class Spy(io.BufferedRWPair):
    ...
class Spy2:
    def readable(*args):
        return True
try:
    obj = Spy(io.StringIO(), io.BytesIO())
    obj.__init__(Spy2, obj)
except Exception:
    pass
