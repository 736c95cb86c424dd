# The __add__ of text takes the same kind of text, and its __rmul__ any index.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Three:
    def __index__(self):
        return 3
for text in ["", "ab", "\u20ac!", b"", b"ab"]:
    for operand in [-1, 2, Three(), "\U0001f600", b"z", None]:
        attempt(lambda: text.__add__(operand))
        attempt(lambda: text.__rmul__(operand))
