# The default of min is for an empty iterable, and cannot go with several arguments.
# language: Built-in Functions, min
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: min([], default="none"))
attempt(lambda: min([]))
attempt(lambda: min(1, 2, default=0))
attempt(lambda: min())
