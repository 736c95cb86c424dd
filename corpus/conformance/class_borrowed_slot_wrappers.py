# A built-in's wrapper works as a special method only under a fitting name and on a fitting class.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
def make(base, name, method):
    return type("A", (base,), {name: method})()
attempt(lambda: len(make(object, "__len__", list.__len__)))
attempt(lambda: str(make(list, "__str__", list.__len__)))
attempt(lambda: str(make(list, "__str__", list.__repr__)))
attempt(lambda: make(int, "__lt__", int.__gt__) < -1)
attempt(lambda: hash(make(int, "__hash__", str.__hash__)))
attempt(lambda: make(list, "__new__", dict.__new__))
attempt(lambda: list(make(dict, "__iter__", None)))
attempt(lambda: make(tuple, "__contains__", tuple.__getitem__).__contains__(0))
