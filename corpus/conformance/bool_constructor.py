# bool() gives the truth of at most one argument.
# language: Built-in Functions, bool
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
class Broken:
    def __bool__(self):
        raise KeyError("no truth")
attempt(lambda: bool())
attempt(lambda: bool("a"))
attempt(lambda: bool(b""))
attempt(lambda: bool(0.0))
attempt(lambda: bool(1, 2))
attempt(lambda: bool(Broken()))
