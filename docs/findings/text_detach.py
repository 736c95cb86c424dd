# A TextIOWrapper reads through NULL if a hook detaches it during one of its methods. See gh-143008.
# Fails on CPython 3.14.8: PYTHONMALLOC=debug python text_detach.py
import io
class Spy(io.TextIOWrapper):
    def flush(*args):
        if next(turns, 0):
            obj.detach()
try:
    turns = iter([1])
    obj = Spy(io.BytesIO())
    obj.seek(0)
except Exception:
    pass
