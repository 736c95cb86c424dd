# Unhashable elements are reworded everywhere but in intersection, and a subclass names itself in arity errors.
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
attempt(lambda: set([[]]))
attempt(lambda: set().add(set()))
attempt(lambda: [] in frozenset())
attempt(lambda: set().discard({}))
attempt(lambda: set().intersection([[]]))
attempt(lambda: set().isdisjoint([[]]))
attempt(lambda: set().issuperset([set()]))
attempt(lambda: set(1, 2))
attempt(lambda: Sub(1, 2))
attempt(lambda: Frozen(1, 2))
attempt(lambda: set().add())
attempt(lambda: set().union(1))
attempt(lambda: set().__and__())
