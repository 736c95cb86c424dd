# A size that no memory could hold is a MemoryError, and one past a machine word an OverflowError.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
attempt(lambda: bytes(0x7FFFFFFFFFFFFFFF))
attempt(lambda: bytes(0x8000000000000000))
