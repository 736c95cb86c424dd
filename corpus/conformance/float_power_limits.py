# A float power that overflows raises OverflowError, but a product gives infinity.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: 1e308 * 10)
attempt(lambda: 10.0 ** 400)
attempt(lambda: 0.0 ** -1)
attempt(lambda: 0.0 ** float("-inf"))
attempt(lambda: (-8.0) ** 3)
