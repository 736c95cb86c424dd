# str() checks its codec names before its source, which must be bytes.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Text(str):
    pass
for kind in [str, Text]:
    attempt(lambda: kind())
    attempt(lambda: kind(b"a"))
    attempt(lambda: kind(b"a", "ascii", "strict", 1))
    attempt(lambda: kind(1, None))
    attempt(lambda: kind(b"a", "ascii", None))
    attempt(lambda: kind(1, "ascii"))
    attempt(lambda: kind("a", "ascii"))
    attempt(lambda: kind(b"", "unknown"))
    attempt(lambda: kind(b"a", "a\x00"))
    attempt(lambda: kind(b"a", "\ud800"))
    attempt(lambda: kind(b"a", " UTF--8 ", "unused"))
