# An AttributeError from binding a special method makes some protocols fall back and others fail.
# cpython
def missing(self):
    raise AttributeError("hidden")
def broken(self):
    raise KeyError("broken")
def item(self, index):
    return (5, 6)[index]
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
for getter in (missing, broken):
    def make(name):
        return type("A", (), {name: property(getter), "__getitem__": item, "__len__": lambda self: 0})()
    attempt(lambda: repr(make("__repr__"))[:12])
    attempt(lambda: hash(make("__hash__")))
    attempt(lambda: make("__eq__") == 1)
    attempt(lambda: bool(make("__bool__")))
    attempt(lambda: list(make("__iter__")))
    attempt(lambda: 6 in make("__contains__"))
    attempt(lambda: make("__call__")())
    attempt(lambda: str(make("__str__")))
    attempt(lambda: make("__getattr__").name)
    attempt(lambda: make("__del__") is None)
    attempt(lambda: iter(type("B", (), {"__iter__": property(getter)})()))
