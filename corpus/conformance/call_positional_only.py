# A parameter before / cannot be given by keyword.
# language: Compound statements, Function definitions
def scale(value, /, factor):
    return value * factor
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: scale(2, factor=3))
attempt(lambda: scale(value=2, factor=3))
