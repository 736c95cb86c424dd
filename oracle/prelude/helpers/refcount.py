def refcount(value, sys=__import__("sys"), types=__import__("types"), weakref=__import__("weakref")):
    from builtins import BaseException, dict, frozenset, issubclass, list, set, tuple, type

    box = [value]  # a parameter's reference may be borrowed, but a list's never is
    kind = type(value)
    if kind is weakref.ref and value() is not None:
        value = value()
        kind = type(value)
    made = (tuple, list, dict, set, frozenset, BaseException, weakref.ref)
    made += (types.FunctionType, types.MethodType, types.CellType)
    is_heap_type = type.__dict__["__flags__"].__get__(value if issubclass(kind, type) else kind) & 1 << 9
    compared = (is_heap_type or issubclass(kind, made)) and sys.getrefcount(value) < 1 << 30
    del value, kind
    return sys.getrefcount(box[0]) - 2 if compared else 0
