# Struct.iter_unpack and its iterator divide by zero after __init__ with an empty format.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python struct_iter_unpack.py
import struct
try:
    obj = struct.Struct('i')
    obj2 = obj.iter_unpack(b'abcd')
    obj.__init__('')
    obj2.__length_hint__()
except Exception:
    pass
