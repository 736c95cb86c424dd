# An OSError's errno dies when CPython's does, if its own __repr__ deletes it during str.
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
    def __del__(self): ...
    def __repr__(self):
        del r0.errno
        return 'x'
r0 = OSError(None, K0())
r0.errno = K0()
show(str(r0))
