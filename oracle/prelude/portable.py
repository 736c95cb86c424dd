# Prints the events of docs/traces.md that any Python 3 can see. Traced programs follow it in one file.
#
# It needs functions, lists, a dict, `try` and `print`: no class, no `global`, no module and no comprehension.
# Each name is defined before the functions that use it.
# It looks inside exact built-in types alone, so it runs no hook.

T_EVENTS = 900  # of a statement: fewer than the calls that make a RecursionError on CPython
T_ITEMS = 8
T_CHARACTERS = 200
T_HASH_MODULUS_BITS = 61

t_lines = []
t_escaped = {}
t_room = [0]  # the events left to this statement
t_running = [0]  # its site
t_eager = [False]  # whether to print before each statement, so that a crash can be placed


def t_ignore(*arguments):
    pass


def t_stop(*arguments):
    raise RuntimeError


def t_plain_name(kind):
    return kind.__name__


def t_plain_arguments(error):
    return error.args if type(error).__name__.endswith("Error") else ()


# A class can hook these attributes, but not the descriptors that its built-in base has for them.
try:
    t_read_name = type.__dict__["__name__"].__get__
    t_read_name(int).upper()
except Exception:
    t_read_name = t_plain_name
try:
    t_read_arguments = BaseException.args.__get__
    t_read_arguments(KeyError(1))[0]
except Exception:
    t_read_arguments = t_plain_arguments


def t_flush_by_printing():
    print("", flush=True)


t_flush = t_ignore
try:
    t_flush_by_printing()
    t_flush = t_flush_by_printing
except Exception:
    pass
try:
    import sys

    t_flush = sys.stdout.flush
    sys.unraisablehook = t_ignore
except Exception:
    pass

# Where references are counted, a collection happens only where a program asks, and costs little.
t_real_collect = t_ignore
t_tidy = t_ignore
try:
    import gc

    t_real_collect = gc.collect
    t_freeze = gc.freeze
    gc.disable()
    t_freeze()
    t_tidy = t_real_collect
except Exception:
    pass


def t_collect():
    t_real_collect()


def t_escape_code(code):
    if code >= 32 and code < 127 and code != 39 and code != 92:
        return chr(code)
    return "\\" + hex(code)[2:] + ";"


def t_escape(text):
    if text not in t_escaped:
        pieces = []
        for character in text[:T_CHARACTERS]:
            pieces.append(t_escape_code(ord(character)))
        t_escaped[text] = "".join(pieces)
    return t_escaped[text]


def t_name(kind):
    name = t_read_name(kind)
    return t_escape(name if type(name) is str else "".join([name]))


def t_integer(value):
    if value // 65536 // 65536 // 65536 // 32768 in (0, -1):
        return str(value)
    remainder = abs(value) % ((1 << T_HASH_MODULUS_BITS) - 1)
    if value < 0:
        remainder = -2 if remainder == 1 else -remainder
    return "int#" + str(remainder)


def t_bytes(value):
    pieces = []
    for index in range(min(len(value), T_CHARACTERS)):
        pieces.append(t_escape_code(value[index]))
    return "b'" + "".join(pieces) + "'"


def t_contents(value, kind, depth, describe):
    shown = []
    is_set = kind is not list and kind is not tuple and kind is not dict
    if not is_set or len(value) <= T_ITEMS:
        for item in value.items() if kind is dict else value:
            if len(shown) == T_ITEMS:
                break
            if kind is dict:
                shown.append(describe(item[0], depth) + ": " + describe(item[1], depth))
            else:
                shown.append(describe(item, depth))
    if is_set:
        shown.sort()
    if len(value) > T_ITEMS:
        shown.append("+" + str(len(value) - T_ITEMS))
    return ", ".join(shown)


def t_describe(value, depth):
    if value is None:
        return "None"
    kind = type(value)
    name = "?"
    try:
        if kind is int:
            return t_integer(value)
        if kind is str:
            return "'" + t_escape(value) + "'"
        if kind is bool:
            return "True" if value else "False"
        name = t_name(kind)
        if kind is list or kind is tuple or kind is dict or name == "set" or name == "frozenset":
            return name + "(" + t_contents(value, kind, depth + 1, t_describe) + ")" if depth < 2 else name
        if name == "type":
            return "type('" + t_name(value) + "')"
        if kind is float:
            return repr(value) + "f"
        if name == "bytes":
            return t_bytes(value)
    except Exception:
        pass
    return "NotImplemented" if name == "NotImplementedType" else name


def t_emit(line):
    t_room[0] = t_room[0] - 1
    if t_room[0] < 0:
        if t_room[0] == -1:
            t_lines.append("0 limit ")
        t_stop()
    t_lines.append(line)


def t_print():
    print("\n" + "\n".join(t_lines))
    t_lines.clear()
    t_flush()


def t_end():
    t_lines.append("#objfuzz end")
    t_print()


def t_start(site):
    t_running[0] = site
    t_room[0] = T_EVENTS
    t_lines.append("0 start")
    if t_eager[0]:
        t_print()


def t_value(site, value):
    t_emit(str(site) + " value " + t_describe(value, 0))
    return value


def t_enter(site, qualname, *arguments):
    shown = []
    for argument in arguments:
        shown.append(t_describe(argument, 0))
    t_emit(str(site) + " enter " + t_escape(qualname) + "(" + ", ".join(shown) + ")")


def t_caught(site, error):
    if site == t_running[0] and t_room[0] < 1:
        t_room[0] = 1  # The top level always goes on.
    try:
        argument = t_describe(t_read_arguments(error)[0], 1)
    except Exception:
        argument = ""
    t_emit(str(site) + " raise " + t_describe(error, 2) + "(" + argument + ")")


def t_begin():
    t_tidy()
    t_lines.clear()
    t_lines.append("#objfuzz begin")
    return t_enter
