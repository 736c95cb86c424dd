# A class with neither __new__ nor __init__ of its own refuses keywords.
# language: Data model, Basic customization
class Plain:
    pass
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: Plain(a=1))
attempt(lambda: object(a=1))
