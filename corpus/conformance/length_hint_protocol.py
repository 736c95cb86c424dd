# length_hint gives the length, else the hint, else the default.
# language: operator, length_hint
import operator
class Four:
    def __index__(self):
        return 4
class Exact:
    def __len__(self):
        return Four()
def ask(obj):
    try:
        print(operator.length_hint(obj, 77))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
ask(Exact())
class Guess:
    def __init__(self, guess):
        self.guess = guess
    def __length_hint__(self):
        return self.guess
ask(Guess(5))
ask(Guess(NotImplemented))
ask(object())
