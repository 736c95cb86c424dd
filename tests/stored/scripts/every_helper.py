# Every helper of the first release, pasted and used.
import gc
import weakref
class attribute:
    from builtins import delattr, getattr, setattr

    def __init__(self, owner, name):
        self.place = owner, name

    value = property(
        lambda self: self.getattr(*self.place),
        lambda self, value: self.setattr(*self.place, value),
        lambda self: self.delattr(*self.place),
    )
def caught(sys=__import__("sys")):
    return sys.exc_info()[1]
def constant(number, *value, made={}):
    if value:
        made[number] = value
    return made.get(number)
def decref(held=vars(__import__("sys")).setdefault("bare_references", [])):
    if held:
        held.pop()
def global_value(name, namespace=globals(), eval=eval):
    return namespace[name] if name in namespace else eval(name, namespace)
def immortalize(value, modules=(*map(__import__, ("builtins", "ctypes", "gc", "types", "weakref")),)):
    py, ctypes, gc, types, weakref = modules
    kind = py.type(value)
    made = (py.type, py.list, py.dict, py.set, py.frozenset, py.BaseException)
    made += (types.FunctionType, types.MethodType, types.CellType)
    is_heap_type = py.type.__dict__["__flags__"].__get__(kind) & 1 << 9
    is_spared = py.issubclass(kind, (py.tuple, py.str, weakref.ref))
    if gc.is_tracked(value) and (is_heap_type or py.issubclass(kind, made)) and not is_spared:
        ctypes.pythonapi._Py_SetImmortal(ctypes.c_void_p(py.id(value)))
def incref(value, held=vars(__import__("sys")).setdefault("bare_references", [])):
    held.append(value)
def kill_weakrefs(value, py=__import__("builtins"), ctypes=__import__("ctypes")):
    if not py.issubclass(py.type(value), (py.type, py.type(py.id))):
        ctypes.pythonapi.PyUnstable_Object_ClearWeakRefsNoCallbacks(ctypes.c_void_p(py.id(value)))
def named(name, qualname, type=type, issubclass=issubclass):
    def rename(definition):
        for kind in type, type(lambda: 0):
            if issubclass(type(definition), kind):
                kind.__dict__["__name__"].__set__(definition, name)
                kind.__dict__["__qualname__"].__set__(definition, qualname)
        return definition

    return rename
def pause_collector():
    import atexit
    import gc
    import warnings

    atexit.register(gc.unfreeze)
    warnings.simplefilter("ignore")  # showing one imports modules, which leaves garbage
    repr([None])  # CPython makes its list of reprs in progress on first use
    gc.collect()
    gc.disable()
    gc.freeze()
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
def show(value, py=__import__("builtins")):
    kind = py.type(value)
    name = "".join([py.type.__dict__["__name__"].__get__(kind)])
    if value is None or (py.type(kind) is py.type and kind in (py.bool, py.int, py.float, py.str, py.bytes)):
        py.print(py.ascii(value))
    elif py.issubclass(kind, py.BaseException):
        args = py.BaseException.args.__get__(value)
        py.print(name + ": " + args[0] if py.len(args) == 1 and py.type(args[0]) is py.str else name)
    else:
        py.print("<" + name + ">")
def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1
pause_collector()
@named("Shown", "Shown")
class K:
    def __del__(self):
        if turn(1, 2):
            show("second death")
a = K()
attribute(a, "None").value = (constant(0) or constant(0, [1]))[0]
show(len(attribute(a, "None").value))
incref(a)
show(refcount(a))
decref()
show(refcount(a))
r = weakref.ref(a)
kill_weakrefs(a)
show(r())
show((lambda a: lambda: global_value("a"))(1)())
try:
    a.missing
except:
    show(caught())
K()
del a
kept = [1]
immortalize(kept)
show(refcount(kept))
