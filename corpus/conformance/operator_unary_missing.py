# A unary operator on an object without its method raises TypeError.
# language: Data model, Emulating numeric types
class Plain:
    pass
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: -Plain())
attempt(lambda: +Plain())
attempt(lambda: ~1.5)
attempt(lambda: abs("a"))
