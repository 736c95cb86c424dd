# A str or bytes takes an index or a slice.
# language: Built-in Types, Common Sequence Operations
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
text = "a\xe9\u20ac\U0001f600z"
for key in [0, -1, 3, 5, -6, True, 0x10000000000000000, "a", 1.0, slice(1, 2), slice(None, None, -1),
            slice(None, None, 4), slice(3, 1), slice(0, 1, 0), slice("a"), slice(1, None, 0x10000000000000000)]:
    attempt(lambda: list(bytes(text[key], "utf-8")))
    attempt(lambda: b"abcde"[key])
print(text[::4] == "az", text[:2] == "a\xe9")
