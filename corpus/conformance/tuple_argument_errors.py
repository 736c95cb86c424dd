# The tuple type and its methods name what is wrong with their arguments.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Row(tuple):
    pass
pair = (1, 2)
attempt(lambda: tuple(1, 2))
attempt(lambda: Row(1))
attempt(lambda: pair[2])
attempt(lambda: pair[-3])
attempt(lambda: pair["a"])
attempt(lambda: pair[100000000000000000000])
attempt(lambda: pair["a":])
attempt(lambda: pair.index())
attempt(lambda: pair.index(3))
attempt(lambda: pair.index(1, None))
attempt(lambda: pair.count())
attempt(lambda: pair.__add__([]))
attempt(lambda: pair.__add__())
attempt(lambda: pair.__mul__("a"))
attempt(lambda: pair.__mul__(100000000000000000000))
attempt(lambda: pair.__mul__(4611686018427387904))
attempt(lambda: pair < [])
