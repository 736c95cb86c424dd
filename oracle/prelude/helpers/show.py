def show(value):
    from builtins import BaseException, ascii, bool, bytes, float, int, issubclass, len, print, str, type

    kind = type(value)
    name = str.__str__(type.__dict__["__name__"].__get__(kind))
    if value is None or (type(kind) is type and kind in (bool, int, float, str, bytes)):
        print(ascii(value))
    elif issubclass(kind, BaseException):
        args = BaseException.args.__get__(value)
        print(name + ": " + args[0] if len(args) == 1 and type(args[0]) is str else name)
    else:
        print("<" + name + ">")
