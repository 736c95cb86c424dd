# What `__slots__` may add depends on the bases, and any base passes on its dict and weak references.
# cpython
class Plain:
    pass
class Slotted:
    __slots__ = ("a",)
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
def names(bases, slots):
    return list(type("A", bases, {"__slots__": slots}).__dict__)
for base in (int, tuple, bytes, type, str, float, list, set, Exception, Plain):
    for slots in (("x",), ("__dict__",), ("__weakref__",)):
        attempt(lambda: names((base,), slots))
attempt(lambda: names((Slotted, Plain), ()))
attempt(lambda: names((Plain, int), ()))
attempt(lambda: names((Slotted, list), ()))
