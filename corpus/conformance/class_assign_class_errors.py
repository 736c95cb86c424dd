# `__class__` takes only a class, and only on an instance of a class.
# cpython
class A:
    pass
class Text(str):
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: delattr(A(), "__class__"))
attempt(lambda: setattr(A(), "__class__", 1))
attempt(lambda: setattr(A(), "__class__", int))
attempt(lambda: setattr(1, "__class__", A))
attempt(lambda: setattr(A(), "__class__", Text))
attempt(lambda: setattr(A, "__class__", type("Meta", (type,), {})))
