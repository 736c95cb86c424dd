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


def caught(sys=__import__("sys")):
    return sys.exc_info()[1]


class K1:
    def __getattribute__(self, arg):
        raise K0


class K0(ValueError): ...


r0 = property()
try:
    r0.__init__(K1())
except:
    show(caught())
try:
    getattr(r0, "__delete__")(None)
except:
    show(caught())
