# Reading __suppress_context__ on an exception class gives CPython's kind of descriptor.
def show(value, py=__import__('builtins')):
    kind = py.type(value)
    name = ''.join([py.type.__dict__['__name__'].__get__(kind)])
    if value is None or (py.type(kind) is py.type and kind in (py.bool, py.int, py.float, py.str, py.bytes)): py.print(py.ascii(value))
    elif py.issubclass(kind, py.BaseException):
        args = py.BaseException.args.__get__(value)
        py.print(name + ': ' + args[0] if py.len(args) == 1 and py.type(args[0]) is py.str else name)
    else:
        py.print('<' + name + '>')
class K0(GeneratorExit): ...
show(K0.__suppress_context__)
