# An instance of a subclass of ref can be compared with a proxy.
import weakref
def show(value, py=__import__('builtins')):
    kind = py.type(value)
    name = ''.join([py.type.__dict__['__name__'].__get__(kind)])
    if value is None or (py.type(kind) is py.type and kind in (py.bool, py.int, py.float, py.str, py.bytes)): py.print(py.ascii(value))
    elif py.issubclass(kind, py.BaseException):
        args = py.BaseException.args.__get__(value)
        py.print(name + ': ' + args[0] if py.len(args) == 1 and py.type(args[0]) is py.str else name)
    else:
        py.print('<' + name + '>')
class K0:
    def __eq__(self, other): ...
class K1(weakref.ref): ...
r0 = K0()
show(K1(K0()) == weakref.proxy(r0))
