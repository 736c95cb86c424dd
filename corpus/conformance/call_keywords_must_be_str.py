# The keys of a **argument must be strs, but need not be identifiers.
# language: Expressions, Calls
def gather(**keywords):
    return keywords
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: gather(**{"not a name": 1}))
attempt(lambda: gather(**{1: 2}))
