# The message for a refused store says whether the attribute is missing, read-only or on an immutable type.
# cpython
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, e)
def try3(f, a, b, c):
    try:
        print(repr(f(a, b, c)))
    except Exception as e:
        print(type(e).__name__, e)
class Plain:
    def method(self):
        pass
p = Plain()
try3(setattr, object(), "x", 1)
try3(setattr, [], "append", 1)
try3(setattr, p.method, "x", 1)
try3(setattr, slice(1), "start", 1)
try3(setattr, int, "x", 1)
try2(delattr, list, "append")
try3(setattr, Plain, "__mro__", ())
try3(setattr, Plain, "__dict__", {})
try3(setattr, Plain, "__name__", 3)
try2(delattr, Plain, "__name__")
try3(setattr, p, "__weakref__", None)
