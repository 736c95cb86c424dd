# While a hook runs, an attribute access holds the name, the descriptor and the class as CPython's does.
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


class Name(str):
    def __hash__(self):
        print("hash", refcount(self), refcount(Owner), refcount(value))
        return 1


class Getter:
    def __get__(self, instance, owner):
        return lambda name: print("bound", refcount(self))


class Claimant:
    @property
    def __class__(self):
        print("class", refcount(self), refcount(Owner))
        return Owner


class Owner:
    pass


class Hooked:
    __getattr__ = Getter()


class Target:
    def write(self, text):
        print("write", refcount(self))


value, owner = [], Owner()
setattr(owner, Name("x"), value)
getattr(owner, Name("x"))
delattr(owner, Name("x"))
Hooked().missing
super(Owner, Claimant())
super(Owner).__get__(Claimant())
print(1, file=Target())
