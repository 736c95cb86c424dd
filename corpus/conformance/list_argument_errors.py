# The list type and its operators name what is wrong with their arguments.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Items(list):
    pass
items = [1, 2]
huge = 100000000000000000000
attempt(lambda: list(1, 2))
attempt(lambda: Items(1, 2))
attempt(lambda: list(1))
attempt(lambda: items[2])
attempt(lambda: items[huge])
attempt(lambda: items[None])
attempt(lambda: items.__getitem__())
attempt(lambda: items.__setitem__(2, 0))
attempt(lambda: items.__setitem__("a", 0))
attempt(lambda: items.__delitem__(-3))
attempt(lambda: items.__add__(()))
attempt(lambda: items.__iadd__(1))
attempt(lambda: items.__mul__(4611686018427387904))
attempt(lambda: items.__imul__(4611686018427387904))
attempt(lambda: hash(items))
