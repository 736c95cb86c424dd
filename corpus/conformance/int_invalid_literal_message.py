# The message for a bad literal shows 200 characters of a str's own repr, or of plain bytes.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Text(str):
    def __repr__(self):
        return "<text>"
class Data(bytes):
    def __repr__(self):
        return "<data>"
attempt(lambda: int(Text("x")))
attempt(lambda: int(Data(b"x")))
attempt(lambda: float(Text("x")))
attempt(lambda: float(Data(b"x")))
attempt(lambda: int("\xe9".__mul__(300)))
attempt(lambda: int(b"x".__mul__(300)))
