# An iterator over text counts down, and lets the text go when it is exhausted.
# cpython
import operator
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Text(str):
    def __del__(self):
        print("text freed")
class Data(bytes):
    def __del__(self):
        print("data freed")
for make in [lambda: "ab", lambda: "\xe9\u20ac", lambda: Text("ab"), lambda: Data(b"ab")]:
    iterator = iter(make())
    print(type(iterator).__name__)
    for step in range(4):
        print(operator.length_hint(iterator), ascii(next(iterator, None)))
    attempt(lambda: type(iterator)())
