# int() and float() take an ASCII separator as a space only in text that is not all ASCII, and refuse a surrogate.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for text in ["1\x1c", b"1\x1c", "\ud800"]:
    attempt(lambda: int(text))
    attempt(lambda: float(text))
