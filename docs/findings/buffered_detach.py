# A buffered stream reads through NULL if a hook detaches it during one of its methods. See gh-154997.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python buffered_detach.py
import io
class Spy(io.BufferedRandom):
    def flush(*args):
        if next(turns, 0):
            obj.detach()
try:
    turns = iter([1])
    obj = Spy(io.BytesIO())
    obj.close()
except Exception:
    pass
