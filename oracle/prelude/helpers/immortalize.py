def immortalize(value, modules=(*map(__import__, ("builtins", "ctypes", "gc", "types", "weakref")),)):
    py, ctypes, gc, types, weakref = modules
    kind = py.type(value)
    made = (py.type, py.list, py.dict, py.set, py.frozenset, py.BaseException)
    made += (types.FunctionType, types.MethodType, types.CellType)
    is_heap_type = py.type.__dict__["__flags__"].__get__(kind) & 1 << 9
    is_spared = py.issubclass(kind, (py.tuple, py.str, weakref.ref))
    if gc.is_tracked(value) and (is_heap_type or py.issubclass(kind, made)) and not is_spared:
        ctypes.pythonapi._Py_SetImmortal(ctypes.c_void_p(py.id(value)))
