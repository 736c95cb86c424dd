# A keyword that arrives twice through ** raises TypeError.
# language: Expressions, Calls
def gather(**keywords):
    return keywords
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: gather(a=1, **{"a": 2}))
attempt(lambda: gather(**{"a": 1}, **{"a": 1}))
