# The error for missing arguments lists those that no keyword has filled.
# cpython
def place(a, b, c, d, *, e, f):
    return a
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: place(b=1))
attempt(lambda: place(1, 2, d=3))
attempt(lambda: place(1, 2, 3, 4))
