# Filling an immortal dict tracks it or not as in CPython.
import gc
def immortalize(value, modules=(*map(__import__, ('builtins', 'ctypes', 'gc', 'types', 'weakref')),)):
    py, ctypes, gc, types, weakref = modules
    kind = py.type(value)
    made = (py.type, py.list, py.dict, py.set, py.frozenset, py.BaseException)
    made += (types.FunctionType, types.MethodType, types.CellType)
    is_heap_type = py.type.__dict__['__flags__'].__get__(kind) & 1 << 9
    is_spared = py.issubclass(kind, (py.tuple, py.str, weakref.ref))
    if gc.is_tracked(value) and (is_heap_type or py.issubclass(kind, made)) and (not is_spared): ctypes.pythonapi._Py_SetImmortal(ctypes.c_void_p(py.id(value)))
def show(value, py=__import__('builtins')):
    kind = py.type(value)
    name = ''.join([py.type.__dict__['__name__'].__get__(kind)])
    if value is None or (py.type(kind) is py.type and kind in (py.bool, py.int, py.float, py.str, py.bytes)): py.print(py.ascii(value))
    elif py.issubclass(kind, py.BaseException):
        args = py.BaseException.args.__get__(value)
        py.print(name + ': ' + args[0] if py.len(args) == 1 and py.type(args[0]) is py.str else name)
    else:
        py.print('<' + name + '>')
def pause_collector():
    import atexit
    import gc
    import warnings
    atexit.register(gc.unfreeze)
    warnings.simplefilter('ignore')
    repr([None])
    gc.collect()
    gc.disable()
    gc.freeze()
pause_collector()
r0 = {}
immortalize(r0)
show(r0.update({None: None}))
show(gc.is_tracked(r0))
