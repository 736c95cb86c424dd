# A hook sees the references that CPython holds while it runs, and no others.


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
        print("key", refcount(self), refcount(other))
        return False


class Descriptor:
    def __get__(self, instance, owner):
        print("owner", refcount(owner))


class Meta(type):
    pass


class Base:
    described = Descriptor()

    def __init_subclass__(cls):
        print("bases", refcount(cls.__bases__), "metaclass", refcount(Meta))


frozen = frozenset([Key(), Key()])
print(Key() in frozen, len(frozen | {Key()}))
Base().described
type("Derived", (Base,), {})
type.__new__(Meta, "Derived", (Base,), {})
