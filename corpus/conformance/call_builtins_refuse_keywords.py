# Built-ins with positional parameters refuse keywords under their own names.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: len(obj=[]))
attempt(lambda: [].append(item=1))
attempt(lambda: list(iterable=[]))
attempt(lambda: float(x=1))
attempt(lambda: (1).__add__(other=2))
attempt(lambda: ValueError(message="x"))
