# The set operators take only sets, while the methods take any iterable.
# language: Built-in Types, Set Types
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: {1} | [2])
attempt(lambda: {1} - (1,))
attempt(lambda: sorted({1}.union([2])))
