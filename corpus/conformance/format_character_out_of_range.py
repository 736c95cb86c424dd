# Type c refuses a number that is no code point with an OverflowError.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for value in [0x10FFFF, 0x110000, -1, 0x10000000000000000]:
    for spec in ["c", "03c", "\U0001f600^4c"]:
        attempt(lambda: format(value, spec))
