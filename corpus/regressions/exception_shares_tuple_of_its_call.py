# An exception keeps the very tuple in which its class got the arguments.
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


class Error(Exception):
    def __init__(self, first):
        print(refcount(self.args), refcount(item))


class Exit(SystemExit):
    pass


item = []
Error(item)
error = Exit(item, item)
print(error.code is error.args, refcount(error.args), refcount(item))
error = MemoryError(item)
print(refcount(error.args), refcount(item))
