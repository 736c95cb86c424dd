# A collection counts a str subclass's instance and dict as CPython does, after dir on another instance.
import gc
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
class K0(str): ...
r0 = K0()
r0.z = None
show(dir(r0))
r1 = K0()
r1.x = r1
r1 = None
show(gc.collect())
