# Once a dict's size has changed, every later step of its iterator fails.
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
