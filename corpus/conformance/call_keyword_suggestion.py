# The error for an unknown keyword suggests a parameter whose name is near.
# cpython
def paint(colour, width=1):
    return colour
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: paint(color=1))
attempt(lambda: paint(1, WIDTH=1))
attempt(lambda: paint(1, Width=1))
attempt(lambda: sorted([], revers=True))
