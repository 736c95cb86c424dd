# The methods of dict name themselves in errors about the number of arguments.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
class Sub(dict):
    pass
attempt(lambda: dict(1, 2))
attempt(lambda: Sub(1, 2))
attempt(lambda: {}.update(1, 2))
attempt(lambda: {}.get())
attempt(lambda: {}.pop(1, 2, 3))
attempt(lambda: {}.setdefault())
attempt(lambda: {}.popitem())
attempt(lambda: {}.keys(1))
attempt(lambda: {}.__getitem__())
attempt(lambda: {}.__contains__(1, 2))
attempt(lambda: {}.__or__())
attempt(lambda: dict.fromkeys())
attempt(lambda: dict.get())
attempt(lambda: dict.get(1))
bound = Sub().keys
attempt(lambda: bound(1))
