# Membership in a str is a search for a run of whole code points.
# language: Expressions, Membership test operations
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for text in ["", "abc", "a\u0100\u0101b", "\U00010061bc"]:
    for part in ["", "a", "bc", "\x01", "\u0101b", "\u0161", "\u0100\u0100", "\U00010061"]:
        print(part in text)
attempt(lambda: 1 in "a")
attempt(lambda: b"a" in "a")
