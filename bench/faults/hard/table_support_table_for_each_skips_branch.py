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
    def __next__(self):
        return K0()

    def __iter__(self):
        return K1()


class K0(set): ...


def f0(self): ...


K0.__del__ = f0


def f1(self): ...


K1.__del__ = f1
try:
    frozenset().difference(K1())
except:
    show(caught())
