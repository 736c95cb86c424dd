# `__slots__` takes a str or an iterable of identifiers, which are mangled and sorted.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
def names(name, slots):
    return list(type(name, (), {"__slots__": slots}).__dict__)
attempt(lambda: names("A", "single"))
attempt(lambda: names("_A", ["z", "__p", "__q__", "__", "a", "a"]))
attempt(lambda: names("__", {"__p": 1}))
attempt(lambda: names("A", ("__qualname__", "__doc__", "__module__")))
attempt(lambda: names("A", 1))
attempt(lambda: names("A", (1,)))
attempt(lambda: names("A", ("1a",)))
attempt(lambda: names("A", ("__dict__", "__dict__")))
attempt(lambda: names("A", ("__weakref__", "__weakref__")))
attempt(lambda: names("A", ("__slots__",)))
