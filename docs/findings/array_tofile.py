# array.tofile reads freed memory if write clears the array. See gh-142884.
# Fails on CPython 3.14.8 and 3.15.1: PYTHONMALLOC=debug python array_tofile.py
import array
class Spy(array.ArrayType):
    ...
def callback(*args):
    obj.clear()
class Spy2:
    @property
    def write(*args):
        return callback
try:
    obj = Spy('i', [0] * 20000)
    obj.tofile(Spy2())
except Exception:
    pass
