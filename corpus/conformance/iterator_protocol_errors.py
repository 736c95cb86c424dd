# iter, next and in say which part of the protocol an object lacks.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Wrong:
    def __iter__(self):
        return self
class Raising:
    def __iter__(self):
        raise error("from __iter__")
attempt(lambda: iter(1))
attempt(lambda: iter(Wrong()))
attempt(lambda: iter(1, 2))
attempt(lambda: iter())
attempt(lambda: next([]))
attempt(lambda: next(Wrong()))
attempt(lambda: next(iter([])))
attempt(lambda: next(1, 2, 3))
attempt(lambda: 1 in 1)
for error in (TypeError, ValueError):
    attempt(lambda: 1 in Raising())
    attempt(lambda: [].__setitem__(slice(None), Raising()))
