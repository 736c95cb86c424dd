# While a hook runs, a dict, a set, a list or bytes holds its operands as often as CPython's does.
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
        return 1

    def __eq__(self, other):
        print("eq", refcount(self), refcount(other), refcount(left), refcount(right))
        return False


class Old:
    def __del__(self):
        print("del", refcount(new), refcount(items))


class Byte:
    def __index__(self):
        print("index", refcount(self), refcount(items))
        return 1


class Owner:
    pass


left, right, new, items = set(), set(), [], []
left.add(Key())
right.add(Key())
left & right
left.intersection(right)
left ^= right
left &= right
left.add(Key())
left.update({Key(): 1})
{Key(): 1}.keys() & left

table = {"name": Old()}
table["name"] = new
owner = Owner()
owner.name = Old()
owner.__dict__["name"] = new
owner.__dict__ = {"name": Old()}
owner.name = new

target = [Old(), 2]
items = [3]
target[:1] = items
items = [Byte()]
bytes(items)
