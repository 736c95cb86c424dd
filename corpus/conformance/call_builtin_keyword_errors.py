# A built-in with named parameters explains a keyword that is repeated, missing or unknown.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: round(1.5, number=2))
attempt(lambda: round(ndigits=1))
attempt(lambda: sum(iterable=[]))
attempt(lambda: int("1", 2, base=2))
attempt(lambda: enumerate([], begin=1))
attempt(lambda: [].sort(None))
