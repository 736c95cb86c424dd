def tracer(namespace, variables, refcount):
    """Prints the trace of docs/traces.md. `variables` pairs each global's name here with that in the trace.

    It runs no hook, since it reads values only through the slots of built-in types, and it makes no cycle.
    """
    # isort: off
    import gc
    import os
    import sys
    from builtins import BaseException, NotImplemented, RecursionError, ValueError, bool, bytes, chr, dict
    from builtins import float, frozenset, hash, int, issubclass, len, list, map, ord, range, set, str
    from builtins import tuple, type
    from ctypes import PYFUNCTYPE, py_object, pythonapi
    from types import CellType
    from weakref import ref
    # isort: on

    out = sys.stdout
    bare_references = sys.__dict__.setdefault("bare_references", [])
    name_of = type.__dict__["__name__"].__get__
    base_of = type.__dict__["__base__"].__get__
    containers = tuple, list, dict, set, frozenset
    hidden_items = PYFUNCTYPE(py_object, py_object)(("PyDict_Items", pythonapi))
    hidden_args = PYFUNCTYPE(py_object, py_object)(("PyException_GetArgs", pythonapi))
    counts = {variable: (0, 0) for variable, _ in variables}
    running = 0
    failed = False

    def emit(site, event, detail):
        out.write(f"{site} {event} {detail}\n")
        out.flush()

    def escape(codes):
        return "".join([chr(c) if 32 <= c < 127 and c not in b"'\\" else f"\\{c:x};" for c in codes])

    def escape_str(text):
        return escape(map(ord, "".join([text])))

    def quote(escaped):
        first, *rest = escaped.split(" at 0x")
        return "'" + " at 0x".join([first] + [piece.lstrip("0123456789abcdef") for piece in rest]) + "'"

    def base_among(kind, bases):
        """A metaclass's `mro` can leave a base out. CPython still knows most by their layout."""
        layout = kind
        while layout is not None:
            for base in bases:
                if layout is base and (issubclass(kind, base) or base not in (float, set, frozenset, ref)):
                    return base
            layout = base_of(layout)
        return None

    def plain(value, base):
        if base is int:
            number = int.__add__(0, value)
            return str(number) if -(1 << 63) <= number < 1 << 63 else f"int#{hash(number)}"
        if base is float:
            return f"{float.__float__(value):.17g}f"
        if base is bytes:
            return "b" + quote(escape(bytes.__mod__(b"%b", (value,))))
        return quote(escape_str(value)) if base is str else f"'{escape_str(name_of(value))}'"

    def items_of(value, base):
        if (base is dict or base is BaseException) and not issubclass(type(value), base):
            return (hidden_items if base is dict else hidden_args)(py_object(value))
        if base is BaseException:
            return () if issubclass(type(value), RecursionError) else BaseException.args.__get__(value) or ()
        if base is tuple or base is list:
            return base.__add__(base(), value)
        if base is CellType:
            try:
                return [value.cell_contents]
            except ValueError:
                return []
        if base is ref:
            target = ref.__call__(value)
            return [] if target is None else [target]
        return list(dict.items(value) if base is dict else base.__iter__(value))

    def contents(value, base, depth):
        items = items_of(value, base)
        if base is dict:
            shown = [describe(key, depth) + ": " + describe(item, depth) for key, item in items[:8]]
        else:
            shown = [describe(item, depth) for item in items[:8]]
        return ", ".join(shown + [f"+{len(items) - 8}"] * (len(items) > 8))

    def describe(value, depth=0):
        kind = type(value)
        if value is None or value is NotImplemented or kind is bool:
            return str(value)
        base = base_among(kind, (int, float, str, bytes, type))
        if base is kind and kind is not type:
            return plain(value, base)
        holders = [name for variable, name in variables if namespace.get(variable) is value]
        text = escape_str(name_of(kind)) + ("@" + escape_str(holders[0]) if holders else "")
        if base:
            return f"{text}({plain(value, base)})"
        base = base_among(kind, (*containers, BaseException, CellType, ref))
        return f"{text}({contents(value, base, depth + 1)})" if base and depth < 2 else text

    def length(value):
        base = base_among(type(value), containers)
        return len(items_of(value, base)) if base else 0

    def record_counts():
        for variable, name in variables:
            now = refcount(namespace.get(variable)), length(namespace.get(variable))
            if now != counts[variable]:
                counts[variable] = now
                emit(running, "count", f"{escape_str(name)} {now[0]} {now[1]}")

    def bound():
        return [(variable, name) for variable, name in variables if variable in namespace]

    def tear_down():
        for variable, name in bound():
            emit(0, "final", escape_str(name) + " " + describe(namespace[variable]))
        for _ in range(3):
            for _ in range(len(bare_references)):
                del bare_references[-1:]
            for variable, _ in variables:
                namespace.pop(variable, None)
            collected = gc.collect()
            emit(0, "collected", collected)
            if not collected and not bound():
                break
        os._exit(0)  # shutting down would run the hooks of whatever is left

    class Trace:
        def start(site):
            """Comes before each top-level statement, and with site 0 after the last."""
            nonlocal running
            record_counts()
            running = 0 if failed else site
            if not running:
                tear_down()

        def value(site, value):
            emit(site, "value", describe(value))
            return value

        def enter(site, qualname, *arguments):
            emit(site, "enter", escape_str(qualname) + "(" + ", ".join(map(describe, arguments)) + ")")

        def caught(site):
            emit(site, "raise", describe(sys.exc_info()[1]))

        def uncaught(site):
            nonlocal failed
            failed = True
            Trace.caught(site)

        def write(piece):
            str.encode(piece)  # as a real stream must
            emit(running, "print", plain(piece, str))

    sys.stdout = Trace
    sys.unraisablehook = lambda report: emit(running, "unraisable", describe(report.exc_value))
    return Trace
