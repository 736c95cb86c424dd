def kill_weakrefs(value, ctypes=__import__("ctypes")):
    from builtins import id, issubclass, type

    if not issubclass(type(value), (type, type(id))):
        ctypes.pythonapi.PyUnstable_Object_ClearWeakRefsNoCallbacks(ctypes.c_void_p(id(value)))
