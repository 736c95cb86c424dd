# An impossible repetition raises before any work is done.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for text in ["a", "ab", "\u20ac", b"a", b"ab"]:
    for count in [0x4000000000000000, 0x7FFFFFFFFFFFFFFF, 0x8000000000000000]:
        attempt(lambda: text.__mul__(count))
