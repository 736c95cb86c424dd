# A strict map raises ValueError when its iterables differ in length.
# language: Built-in Functions, map
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: list(map(max, [1], [2], strict=True)))
attempt(lambda: list(map(max, [1, 3], [2], strict=True)))
attempt(lambda: list(map(max, [1], [2, 3], strict=True)))
