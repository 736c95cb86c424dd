# A change of size fails every later step, and an unexpected extra key fails once.
# cpython
import operator
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
for start in [iter, dict.__reversed__]:
    table = {1: 0, 2: 0}
    walker = start(table)
    next(walker)
    table[3] = 0
    attempt(lambda: next(walker))
    del table[3]
    attempt(lambda: next(walker))
    print(operator.length_hint(walker), type(walker).__name__)
table = {1: 0}
walker = iter(table)
next(walker)
del table[1]
table[2] = 0
attempt(lambda: next(walker))
attempt(lambda: next(walker, "done"))
