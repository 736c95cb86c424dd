def immortalize(value, modules=(*map(__import__, ("ctypes", "gc", "types", "weakref")),)):
    from builtins import BaseException, dict, frozenset, id, issubclass, list, set, str, tuple, type

    ctypes, gc, types, weakref = modules
    kind = type(value)
    made = (type, list, dict, set, frozenset, BaseException)
    made += (types.FunctionType, types.MethodType, types.CellType)
    is_heap_type = type.__dict__["__flags__"].__get__(kind) & 1 << 9
    is_spared = issubclass(kind, (tuple, str, weakref.ref))
    if gc.is_tracked(value) and (is_heap_type or issubclass(kind, made)) and not is_spared:
        ctypes.pythonapi._Py_SetImmortal(ctypes.c_void_p(id(value)))
