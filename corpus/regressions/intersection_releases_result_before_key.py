# A failed intersection releases its result before the key that failed.
# The runtime gives `2 enter K0.__del__(K0)`; CPython gives `11 enter K1.__del__(K1(''))`.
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

class K0:
    def __del__(self):
        ...
class K2:
    def __hash__(self):
        return 0
    def __iter__(self):
        return iter([K1(), [K0()]])
    def __eq__(self, other):
        r0.update(other)
class K1(str):
    def __del__(self):
        ...
r0 = set()
r0.add(K2())
try: r0.add(K2())
except: show(caught())
try: r0.issubset(K2())
except: show(caught())
