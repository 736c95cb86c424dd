# Each special attribute of a class has its own rule for a store or a deletion.
# cpython
class A:
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
for name in ("__name__", "__qualname__", "__module__", "__doc__", "__mro__", "__base__", "__dict__", "absent"):
    attempt(lambda: delattr(A, name))
    attempt(lambda: setattr(A, name, 1))
    attempt(lambda: setattr(int, name, 1))
attempt(lambda: setattr(A, "__name__", "a\0"))
attempt(lambda: type.__dict__["__name__"].__set__(int, "a"))
