# A truth test of NotImplemented is a TypeError.
# language: Data model, NotImplemented
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: bool(NotImplemented))
