# A function's attributes check what is stored in them, and the optional ones read as None once deleted.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
def outer(captured):
    def inner():
        "Text."
        return captured
    return inner
function = outer(1)
print(function.__name__, function.__qualname__, function.__doc__, function.__module__, function.__dict__)
print(function.__closure__[0].cell_contents, outer.__closure__, outer.__doc__)
for name in ("__name__", "__qualname__", "__defaults__", "__closure__", "__dict__", "__doc__", "__module__", "extra"):
    attempt(lambda: setattr(function, name, 5))
    attempt(lambda: delattr(function, name))
print(function.__doc__, function.__module__, function.__get__(None, int) is function, function.__get__(1).__self__)
