# The constructors of int, str, bytes and property take their documented keywords.
# cpython
print(int("ff", base=16), str(b"ab", encoding="ascii"), str(object=1), bytes("a", encoding="ascii"))
print(property(fget=lambda self: 1, doc="text").__doc__)
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: int(base=2))
attempt(lambda: bytes("a", errors="strict"))
