# An encoding error covers the first run of characters that the codec refuses.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for text in ["", "a", "a\xe9\xe9b\xe9", "\xe9\u20ac\U0001f600", "a\ud800\udc00b"]:
    for encoding in ["utf8", "us-ascii", "iso-8859-1"]:
        attempt(lambda: bytes(text, encoding))
attempt(lambda: bytes("a"))
attempt(lambda: bytes(1, "ascii"))
attempt(lambda: bytes("a", 1))
attempt(lambda: bytes("a", "ascii", None))
attempt(lambda: bytes(1, 2, 3, 4))
