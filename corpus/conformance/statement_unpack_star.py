# A starred target gets a list of the items that are left over, which may be empty.
# language: Simple statements, Assignment statements
def take(items):
    first, *middle, last = items
    return first, middle, last
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: take("abcd"))
attempt(lambda: take((1, 2)))
attempt(lambda: take([1]))
