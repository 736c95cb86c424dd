# A slice is fitted to the list only after its bounds and the new items have run their hooks.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Shrinking:
    def __index__(self):
        del items[2:]
        return 4
    def __iter__(self):
        del items[1:]
        return iter([7, 8, 9])
def assign(where, value):
    items[where] = value
    return items
items = [0, 1, 2, 3, 4]
print(items[: Shrinking()])
items = [0, 1, 2, 3, 4]
attempt(lambda: items[Shrinking()])
items = [0, 1, 2, 3, 4]
attempt(lambda: assign(slice(3, 5), Shrinking()))
items = [0, 1, 2, 3, 4]
attempt(lambda: assign(slice(None, None, 2), Shrinking()))
attempt(lambda: assign(slice(None), 1))
attempt(lambda: assign(slice("a"), 1))
