# An int that is too large for a float raises OverflowError in mixed arithmetic.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: 1.0 + 2**1023)
attempt(lambda: 1.0 + 2**1024)
attempt(lambda: 10**400 * 0.0)
