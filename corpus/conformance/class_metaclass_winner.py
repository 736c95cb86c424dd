# The most derived metaclass makes the class, and unrelated ones conflict.
# language: Data model, Determining the appropriate metaclass
class Low(type):
    pass
class High(Low):
    def __new__(meta, name, bases, names):
        print("High.__new__", name)
        return type.__new__(meta, name, bases, names)
class Other(type):
    pass
a = Low("A", (), {})
b = High("B", (), {})
print(type(type("C", (a, b), {})) is High, type(type.__new__(Low, "D", (b,), {})) is High)
print(type(type("E", (a,), {})) is Low)
try:
    type("F", (a, Other("G", (), {})), {})
except TypeError:
    print("conflict")
