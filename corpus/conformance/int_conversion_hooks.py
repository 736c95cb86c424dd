# int() prefers __int__ to __index__ and to text.
# language: Built-in Functions, int
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
class Both:
    def __init__(self, result):
        self.result = result
    def __int__(self):
        return self.result
    def __index__(self):
        return 99
class Indexed:
    def __init__(self, result):
        self.result = result
    def __index__(self):
        return self.result
class Digits(str):
    def __int__(self):
        return 5
for result in [1000, 1.5, None]:
    attempt(lambda: int(Both(result)))
    attempt(lambda: int(Indexed(result)))
attempt(lambda: int(Digits("12")))
attempt(lambda: int(Digits("12"), 10))
