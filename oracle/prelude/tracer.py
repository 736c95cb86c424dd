def tracer(namespace, variables, refcount):
    """Prints the trace of docs/traces.md. `variables` pairs each global's name here with that in the trace.

    It runs no hook, since it reads values only through the slots of built-in types, and it makes no cycle.
    """
    import gc
    import sys
    from builtins import BaseException, RecursionError, ValueError, bool, bytes, dict, float, frozenset
    from builtins import hash, int, issubclass, len, list, ord, range, set, str, tuple, type, NotImplemented
    from types import CellType
    from weakref import ref

    out = sys.stdout
    bare_references = namespace.setdefault("bare references", [])
    name_of = type.__dict__["__name__"].__get__
    containers = tuple, list, dict, set, frozenset
    counts = {variable: "0 0" for variable, _ in variables}
    running = 0

    def emit(site, event, detail):
        out.write("%d %s %s\n" % (site, event, detail))
        out.flush()

    def escape(codes):
        text = "".join([("%c" if 32 <= c < 127 and c not in b"'\\" else "\\%x;") % c for c in codes])
        first, *rest = text.split(" at 0x")
        return " at 0x".join([first] + [piece.lstrip("0123456789abcdef") for piece in rest])

    def escape_str(text):
        return escape([ord(character) for character in str.__iter__(text)])

    def base_among(kind, bases):
        for base in bases:
            if issubclass(kind, base):
                return base
        return None

    def plain(value, base):
        if base is int:
            number = int.__index__(value)
            return "%d" % number if -(1 << 63) <= number < 1 << 63 else "int#%d" % hash(number)
        if base is float:
            return "%.17gf" % float.__float__(value)
        if base is bytes:
            return "b'%s'" % escape(bytes.__iter__(value))
        return "'%s'" % escape_str(name_of(value) if base is type else value)

    def items_of(value, base):
        if base is BaseException:
            return () if issubclass(type(value), RecursionError) else BaseException.args.__get__(value)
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
        return ", ".join(shown + ["+%d" % (len(items) - 8)] * (len(items) > 8))

    def describe(value, depth=0):
        kind = type(value)
        if value is None or value is NotImplemented or kind is bool:
            return str(value)
        base = base_among(kind, (int, float, str, bytes, type))
        if base is kind and kind is not type:
            return plain(value, base)
        holders = [name for variable, name in variables if namespace.get(variable) is value]
        text = escape_str(name_of(kind)) + ("@" + holders[0] if holders else "")
        if base:
            return "%s(%s)" % (text, plain(value, base))
        base = base_among(kind, (*containers, BaseException, CellType, ref))
        return "%s(%s)" % (text, contents(value, base, depth + 1)) if base and depth < 2 else text

    def length(value):
        base = base_among(type(value), containers)
        return base.__len__(value) if base else 0

    def record_counts():
        for variable, name in variables:
            count = "%d %d" % (refcount(namespace.get(variable)), length(namespace.get(variable)))
            if count != counts[variable]:
                counts[variable] = count
                emit(running, "count", name + " " + count)

    def bound():
        return [(variable, name) for variable, name in variables if variable in namespace]

    def tear_down():
        for _ in range(3):
            while bare_references:
                bare_references.pop()
            for variable, _ in variables:
                namespace.pop(variable, None)
            collected = gc.collect()
            emit(0, "collected", collected)
            if not collected and not bound():
                break

    class Trace:
        def start(site):
            """Comes between top-level statements."""
            nonlocal running
            record_counts()
            running = site

        def value(site, value):
            emit(site, "value", describe(value))
            return value

        def enter(site, qualname, *arguments):
            emit(
                site, "enter", "%s(%s)" % (escape_str(qualname), ", ".join([describe(a) for a in arguments]))
            )

        def caught(site):
            emit(site, "raise", describe(sys.exc_info()[1]))

        def write(piece):
            emit(running, "print", plain(piece, str))

        def finish():
            Trace.start(0)
            for variable, name in bound():
                emit(0, "final", name + " " + describe(namespace[variable]))
            tear_down()
            __import__("os")._exit(0)  # shutting down would run the hooks of whatever is left

    sys.stdout = Trace
    sys.unraisablehook = lambda report: emit(running, "unraisable", describe(report.exc_value))
    return Trace
