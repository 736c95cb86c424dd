# The message for a missing attribute depends on whether the object is an instance, a class or a method.
# cpython
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, e)
class Plain:
    def method(self):
        pass
p = Plain()
try2(getattr, p, "it's")
try2(getattr, Plain, "nope")
try2(getattr, None, "nope")
try2(getattr, p.method, "nope")
try2(delattr, object(), "nope")
