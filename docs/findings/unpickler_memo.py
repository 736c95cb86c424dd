# Assigning Unpickler.memo writes through NULL during a second __init__, or after one has failed.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python unpickler_memo.py
import contextlib, io, pickle
try:
    obj = pickle.Unpickler(io.StringIO())
    with contextlib.suppress(Exception):
        obj.__init__(None)
    obj.memo = {0: None}
except Exception:
    pass
