def immortalize(value, ctypes=__import__("ctypes"), gc=__import__("gc")):
    from builtins import id, issubclass, str, tuple, type

    if gc.is_tracked(value) and not issubclass(type(value), (tuple, str, type(id))):
        ctypes.pythonapi._Py_SetImmortal(ctypes.c_void_p(id(value)))
