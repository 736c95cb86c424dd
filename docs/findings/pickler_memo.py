# Assigning Pickler.memo crashes if a finalizer assigns it meanwhile.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python pickler_memo.py
import io, pickle
class Spy:
    def __del__(*args):
        obj.memo = {}
try:
    obj = pickle.Pickler(io.BytesIO())
    obj.memo = {None: (0, [Spy()])}
    obj.memo = {}
except Exception:
    pass
