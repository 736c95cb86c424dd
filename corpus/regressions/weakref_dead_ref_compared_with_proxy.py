# Searching a list of a dead reference and a dead proxy for a live proxy compares as CPython does.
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
r0 = K0()
r1 = [weakref.ref(r0), weakref.proxy(r0)]
r0 = K0()
show(r1.count(weakref.proxy(r0)))
