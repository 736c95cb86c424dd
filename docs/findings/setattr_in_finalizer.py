# Storing an attribute under a subclass of str crashes if the old value's finalizer stores it too.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python setattr_in_finalizer.py
import struct
class Spy(struct.Struct):
    ...
class Spy2:
    def __del__(*args):
        obj.__setattr__(Spy3('a'), None)
class Spy3(str):
    ...
try:
    obj = Spy('B')
    obj.__setattr__('a', Spy2())
    obj.__setattr__(Spy3('a'), None)
except Exception:
    pass
