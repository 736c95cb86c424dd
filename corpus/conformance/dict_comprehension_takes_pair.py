# A dict comprehension hands its own references to the dict before the key is hashed.
# cpython
def refcount(value, modules=(*map(__import__, ("builtins", "sys", "types", "weakref")),)):
    py, sys, types, weakref = modules
    box = [value]  # a parameter's reference may be borrowed, but a list's never is
    if py.type(value) is weakref.ref and value() is not None:
        value = value()
    kind = py.type(value)
    made = (py.tuple, py.list, py.dict, py.set, py.frozenset, py.BaseException, weakref.ref)
    made += (types.FunctionType, types.MethodType, types.CellType)
    flags = py.type.__dict__["__flags__"].__get__(value if py.issubclass(kind, py.type) else kind)
    is_heap_type, is_mortal = flags & 1 << 9, sys.getrefcount(value) < 1 << 30
    compared = is_mortal and (is_heap_type or py.issubclass(kind, made))
    del value, kind
    return sys.getrefcount(box[0]) - 2 if compared else 0
class Key:
    def __hash__(self):
        print("hash", refcount(self))
        return 1
    def __eq__(self, other):
        print("eq", refcount(self), refcount(other))
{Key(): 0 for _ in "ab"}
{key: key for key in (Key(), Key())}
