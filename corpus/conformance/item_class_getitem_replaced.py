# A __class_getitem__ of None blocks subscripts, and one that is assigned later gets no class.
# cpython
def fetch(obj, key):
    try:
        print(obj[key])
    except Exception as e:
        print(type(e).__name__, e)
class Generic:
    def __class_getitem__(cls, key):
        return (cls.__name__, key)
class Blocked(Generic):
    __class_getitem__ = None
class Late:
    pass
def one_argument(key):
    return ("not bound", key)
fetch(Blocked, 0)
Late.__class_getitem__ = one_argument
fetch(Late, 0)
