# The methods of list name what is wrong with their arguments.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
items = [1, 2]
huge = 100000000000000000000
attempt(lambda: items.insert(0))
attempt(lambda: items.insert("a", 0))
attempt(lambda: items.insert(huge, 0))
attempt(lambda: [].pop())
attempt(lambda: items.pop(2))
attempt(lambda: items.pop(0, 0))
attempt(lambda: items.remove(3))
attempt(lambda: items.index(1, 0, "a"))
attempt(lambda: items.sort(1))
attempt(lambda: items.sort(1, 2, 3))
