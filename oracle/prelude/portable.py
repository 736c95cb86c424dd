"""Runs traced programs, one after another, on any Python 3.

It needs only `sys`, and no syntax newer than Python 3.4. It looks inside exact built-in types alone, so it
runs no hook. A program gets its helpers and modules through `provided`.
"""

import sys

MOST_EVENTS = 900  # fewer than the calls that make a RecursionError on CPython
MOST_ITEMS = 8
MOST_CHARACTERS = 200
BEGIN, END = "#objfuzz begin", "#objfuzz end"


class Stop(BaseException):
    """Unwinds a program that has run for too long."""


def find_name_reader():
    """A metaclass can hook `__name__`, but not the descriptor that `type` has for it."""
    try:
        reader = type.__dict__["__name__"].__get__
        reader(int)
        return reader
    except Exception:
        return lambda kind: kind.__name__


read_name = find_name_reader()


def name_of(kind):
    try:
        return escape("".join([read_name(kind)]))
    except Exception:
        return "?"


def escape(text):
    return escape_codes(map(ord, text[:MOST_CHARACTERS]))


def escape_codes(codes):
    return "".join(
        [chr(c) if 32 <= c < 127 and c not in (39, 92) else "\\" + hex(c)[2:] + ";" for c in codes]
    )


def describe(value, depth=0):
    kind = type(value)
    if value is None or value is NotImplemented or kind is bool or kind is float:
        return repr(value)
    if kind is int:
        return str(value) if -(1 << 63) <= value < 1 << 63 else hex(value)[:MOST_CHARACTERS]
    if kind is str:
        return "'" + escape(value) + "'"
    if kind is bytes:
        return "b'" + escape_codes(value[:MOST_CHARACTERS]) + "'"
    if kind is type:
        return "class <" + name_of(value) + ">"
    if kind is dict or kind is list or kind is tuple or kind is set or kind is frozenset:
        return name_of(kind) + "(" + (contents(value, kind, depth + 1) if depth < 2 else "...") + ")"
    return "<" + name_of(kind) + ">"


def contents(value, kind, depth):
    if kind is dict:
        shown = [
            describe(key, depth) + ": " + describe(item, depth) for key, item in list(value.items())[:64]
        ]
    elif kind is list or kind is tuple:
        shown = [describe(item, depth) for item in value[:MOST_ITEMS]]
    else:
        shown = sorted([describe(item, depth) for item in list(value)])
    return ", ".join(shown[:MOST_ITEMS] + ["+" + str(len(value) - MOST_ITEMS)] * (len(value) > MOST_ITEMS))


def describe_error(error):
    try:
        arguments = BaseException.args.__get__(error)
    except Exception:
        arguments = error.args if type(error).__name__.endswith("Error") else ()
    return " ".join(["<" + name_of(type(error)) + ">"] + [describe(one, 1) for one in arguments[:1]])


class Tracer:
    """What the lifter's traced form calls. Once its program has ended, late finalizers record nothing."""

    def __init__(self):
        self.lines, self.running, self.ended = [], 0, False

    def attach(self, namespace, variables, refcount):
        self.namespace, self.variables = namespace, variables
        return self

    def emit(self, site, event, detail):
        if self.ended or len(self.lines) >= MOST_EVENTS:
            raise Stop
        self.lines.append(str(site) + " " + event + " " + detail)

    def start(self, site):
        self.running = site
        self.emit(site, "start", "")
        if not site:
            for variable, _ in self.variables:
                if variable in self.namespace:
                    self.emit(0, "final", escape(variable) + " " + describe(self.namespace[variable]))

    def value(self, site, value):
        self.emit(site, "value", describe(value))
        return value

    def enter(self, site, qualname, *arguments):
        self.emit(site, "enter", escape(qualname) + "(" + ", ".join(map(describe, arguments)) + ")")

    def caught(self, site, error):
        self.emit(site, "raise", describe_error(error))

    def uncaught(self, site, error):
        self.caught(site, error)
        self.start(0)
        raise Stop

    def print(self, *values):
        for value in values:
            self.emit(self.running, "print", describe(str(value)))


class Attribute:
    def __init__(self, owner, name):
        self.place = owner, name

    value = property(
        lambda self: getattr(*self.place),
        lambda self, value: setattr(self.place[0], self.place[1], value),
        lambda self: delattr(*self.place),
    )


class Missing:
    """Stands for a module that is not there, so that only the ops that use it fail."""

    def __getattr__(self, name):
        raise ImportError(name)


def module(name):
    try:
        return __import__(name)
    except ImportError:
        return Missing()


class Collector:
    """Stands for `gc`. It collects, but tells nothing: counts and tracking are CPython's own."""

    real = module("gc")

    def collect(self, *generation):
        self.real.collect()

    def __getattr__(self, name):
        return ignore


def ignore(*arguments):
    pass


def helpers(tracer, namespace):
    arrivals, constants, held = {}, {}, []

    def turn(place, mask):
        arrival = arrivals[place] = arrivals.get(place, -1) + 1
        return arrival < 32 and mask >> arrival & 1

    def constant(number, *value):
        if value:
            constants[number] = value
        return constants.get(number)

    return {
        "tracer": tracer.attach,
        "turn": turn,
        "constant": constant,
        "incref": held.append,
        "decref": lambda: ignore(held and held.pop()),
        "named": lambda name, qualname: lambda definition: definition,
        "global_value": lambda name: eval(name, namespace),
        "attribute": Attribute,
        "gc": Collector(),
        "refcount": ignore,
        "immortalize": ignore,
        "kill_weakrefs": ignore,
        "pause_collector": ignore,
    }


def run(source):
    tracer, namespace = Tracer(), {"__name__": "__main__"}
    own = helpers(tracer, namespace)
    namespace["provided"] = lambda name: own[name] if name in own else module(name)
    namespace["print"] = tracer.print
    try:
        exec(source, namespace)
        ending = "done "
    except Stop:
        ending = "done "
    except BaseException as error:
        ending = "failed " + describe_error(error)
    tracer.ended = True
    ending = "limit " if len(tracer.lines) >= MOST_EVENTS else ending
    sys.stdout.write("\n".join(["", BEGIN] + tracer.lines + ["0 " + ending, END, ""]))  # noqa: RUF005
    getattr(sys.stdout, "flush", ignore)()
    del tracer.lines[:]


def prepare():
    """On CPython, a collection then happens only where a program asks, and costs little."""
    if hasattr(sys, "unraisablehook"):
        sys.unraisablehook = ignore
    if "freeze" in dir(Collector.real) or hasattr(sys, "getrefcount"):
        for name in "operator", "types", "weakref":
            module(name)
        Collector.real.disable()
        getattr(Collector.real, "freeze", ignore)()


def serve():
    """Each request is a line with its length, and then a program as a string literal."""
    while True:
        size = sys.stdin.readline()
        if not size:
            break
        run(eval(sys.stdin.read(int(size))))
        if hasattr(sys, "getrefcount"):
            Collector.real.collect()


prepare()
