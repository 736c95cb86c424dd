# Arithmetic does not convert an operand by __int__, __float__ or __index__.
# language: Data model, Emulating numeric types
class Three:
    def __int__(self):
        return 3
    def __float__(self):
        return 3.0
    def __index__(self):
        return 3
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: 1 + Three())
attempt(lambda: 1.0 * Three())
attempt(lambda: 1 << Three())
