# bytes() tries __bytes__, then __index__, then iteration with a length hint.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Converts:
    def __init__(self, result):
        self.result = result
    def __bytes__(self):
        return self.result
class Source:
    def __init__(self, error, hint):
        self.error = error
        self.hint = hint
    def __index__(self):
        print("index")
        raise self.error("from index")
    def __iter__(self):
        print("iter")
        return iter([1, 2])
    def __length_hint__(self):
        print("hint")
        return self.hint
attempt(lambda: bytes(Converts(b"ab")))
attempt(lambda: bytes(Converts("ab")))
attempt(lambda: bytes(Source(TypeError, 1)))
attempt(lambda: bytes(Source(KeyError, 1)))
attempt(lambda: bytes(Source(TypeError, -1)))
attempt(lambda: bytes(Source(TypeError, 0x7FFFFFFFFFFFFFFF)))
