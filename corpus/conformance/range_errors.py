# range names a bad argument, a missing item and a length that is too large.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: range())
attempt(lambda: range(1, 2, 3, 4))
attempt(lambda: range(1.0))
attempt(lambda: range(1, "a"))
attempt(lambda: range(1, 2, 0))
attempt(lambda: range(3)[3])
attempt(lambda: range(3)[100000000000000000000])
attempt(lambda: range(3)["a"])
attempt(lambda: range(3)[::0])
attempt(lambda: range(3).index(3))
attempt(lambda: range(3).index("a"))
attempt(lambda: range(3) < range(4))
attempt(lambda: len(range(-9223372036854775808, 9223372036854775807)))
attempt(lambda: range(-9223372036854775808, 9223372036854775807)[-1])
attempt(lambda: hash(range(1, 9, 2)))
attempt(lambda: type(iter(range(1)))())
