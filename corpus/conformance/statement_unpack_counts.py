# Unpacking raises ValueError unless there are as many items as targets.
# language: Simple statements, Assignment statements
def take(items):
    a, b = items
    return a, b
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: take("xy"))
attempt(lambda: take([1]))
attempt(lambda: take([1, 2, 3]))
attempt(lambda: take(iter(range(9))))
attempt(lambda: take(5))
