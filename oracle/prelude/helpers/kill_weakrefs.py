def kill_weakrefs(value, py=__import__("builtins"), ctypes=__import__("ctypes")):
    if not py.issubclass(py.type(value), (py.type, py.type(py.id))):
        ctypes.pythonapi.PyUnstable_Object_ClearWeakRefsNoCallbacks(ctypes.c_void_p(py.id(value)))
