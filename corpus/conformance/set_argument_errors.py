# The set types and their methods name what is wrong with their arguments.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
class Sub(set):
    pass
class Frozen(frozenset):
    pass
attempt(lambda: set(1, 2))
attempt(lambda: Sub(1, 2))
attempt(lambda: Frozen(1, 2))
attempt(lambda: set().add())
attempt(lambda: set().union(1))
attempt(lambda: set().__and__())
