# True division of large ints is rounded once, and overflows only if the quotient does.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: 10**400 / 10**399)
attempt(lambda: (2**53 + 1) / 1)
attempt(lambda: (2**53 + 3) / -1)
attempt(lambda: 3 / 2**1075)
attempt(lambda: 10**400 / 1)
