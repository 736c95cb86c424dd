# The `__dict__` and `__weakref__` descriptors of one base work on the layout of another.
# cpython
import weakref
class Plain:
    pass
class Meta(Plain, type):
    pass
class Failure(Plain, Exception):
    pass
class Number(Plain, int):
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
made = Meta("A", (), {})
print(type(made.__dict__), made.__weakref__ is weakref.ref(made), Plain().__weakref__)
attempt(lambda: setattr(made, "__dict__", {}))
failure = Failure()
failure.__dict__ = {"a": 1}
print(failure.a, failure.__dict__)
attempt(lambda: delattr(failure, "__dict__"))
attempt(lambda: Number().__weakref__)
attempt(lambda: setattr(Plain(), "__dict__", 1))
