# fromunicode of an empty string raises SystemError on an empty array of type 'w'.
# Fails on CPython 3.14.8 and 3.15.1: python array_fromunicode.py
import array
class Spy(str):
    ...
try:
    obj = array.ArrayType('w')
    obj.fromunicode(Spy())
except SystemError:
    raise
except Exception:
    pass
