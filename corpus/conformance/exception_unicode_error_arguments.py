# The Unicode errors check the number and types of their arguments, from left to right.
# cpython
calls = (
    lambda: UnicodeEncodeError(),
    lambda: UnicodeTranslateError("a", 0, 1, "r", 5),
    lambda: UnicodeEncodeError(None, 1, 0, 1, "r"),
    lambda: UnicodeEncodeError("e", b"a", 0, 1, "r"),
    lambda: UnicodeEncodeError("e", "a", "0", 1, 2),
    lambda: UnicodeEncodeError("e", "a", 0, 99999999999999999999, "r"),
    lambda: UnicodeDecodeError("e", "a", 0, 1, 2),
    lambda: UnicodeDecodeError("e", "a", 0, 1, "r"),
    lambda: UnicodeTranslateError(1, 0, 1, "r"),
    lambda: UnicodeTranslateError("a", 0, 1, 1),
)
for call in calls:
    try:
        call()
    except Exception as problem:
        print(repr(problem))
