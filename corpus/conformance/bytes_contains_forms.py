# Membership in bytes takes a byte value or a run of bytes, and drops an error from __index__.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Broken:
    def __index__(self):
        raise KeyError("lost")
for value in [97, 0, 256, -1, 0x10000000000000000, b"", b"bc", b"ac", "a", Broken()]:
    attempt(lambda: value in b"abc")
