# The error for an unhashable element is reworded everywhere but in intersection.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: set([[]]))
attempt(lambda: set().add(set()))
attempt(lambda: [] in frozenset())
attempt(lambda: set().discard({}))
attempt(lambda: set().intersection([[]]))
attempt(lambda: set().isdisjoint([[]]))
attempt(lambda: set().issuperset([set()]))
