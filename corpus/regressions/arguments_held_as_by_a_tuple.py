# A callable with no vectorcall gets its arguments in a tuple, whose references a hook can count.
import weakref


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


class Counted:
    def __hash__(self):
        print(refcount(self), refcount(table))
        return 1

    def __index__(self):
        print(refcount(self))
        return 0

    def __iter__(self):
        print(refcount(self))
        return iter(())


def count(first, second=None):
    print(refcount(counted))


class Callable:
    __call__ = count


class Initialised:
    __init__ = count


class Created:
    __new__ = count


class Listing(list):
    pass


counted = Counted()
table = {}
target = Callable()
count(counted)
target(counted)
target.__call__(counted)
Initialised(counted)
Created(counted)
type.__call__(Initialised, counted)
staticmethod(count)(counted)
staticmethod(target)(counted)
weakref.proxy(count)(counted)
weakref.proxy(target)(counted)
count.__call__(counted)
dict.__setitem__(table, counted, 1)
table.__setitem__(counted, 1)
table.__delitem__(counted)
dict.get(table, counted)
table.get(counted)
dict.__dict__["fromkeys"](dict, counted)
table.update(counted)
dict.update(table, counted)
list(counted)
Listing(counted)
tuple(counted)
tuple.__new__(tuple, counted)
set(counted)
frozenset(counted)
dict(counted)
int(counted)
float(counted)
range(counted)
bytes(counted)
[1].pop(counted)
