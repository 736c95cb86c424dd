# A *argument fills positional parameters before keywords that are written ahead of it.
# language: Expressions, Calls
def pair(a, b):
    return a, b
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: pair(b=1, *(2,)))
attempt(lambda: pair(a=1, *(2,)))
