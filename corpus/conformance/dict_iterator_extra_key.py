# A dict's iterator fails once when it meets more keys than it expected.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
table = {1: 0}
walker = iter(table)
next(walker)
del table[1]
table[2] = 0
attempt(lambda: next(walker))
attempt(lambda: next(walker, "done"))
