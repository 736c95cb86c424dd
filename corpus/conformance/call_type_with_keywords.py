# type with one argument refuses keywords in other words than its __call__ does.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: type(1, a=2))
attempt(lambda: type.__call__(type, 1, a=2))
