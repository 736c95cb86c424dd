# Struct.pack uses a freed format if an argument's hook calls __init__. See gh-143379.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python struct_pack.py
import struct
class Spy:
    def __index__(*args):
        obj.__init__(b'')
        return 0
try:
    obj = struct.Struct('q')
    obj.pack(Spy())
except Exception:
    pass
