# reversed returns whatever __reversed__ returns, and None for that method forbids it.
# language: Built-in Functions, reversed
class Own:
    def __reversed__(self):
        return "own"
class Closed(list):
    __reversed__ = None
print(reversed(Own()))
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: reversed(Closed()))
attempt(lambda: reversed({1}))
