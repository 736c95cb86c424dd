# A strict zip raises ValueError when its iterables differ in length.
# language: Built-in Functions, zip
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: list(zip("ab", "cd", strict=True)))
attempt(lambda: list(zip("ab", "c", strict=True)))
attempt(lambda: list(zip("a", "b", "cd", strict=True)))
