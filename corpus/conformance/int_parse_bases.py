# A prefix, or a leading zero, is allowed only where it agrees with the base.
# language: Built-in Functions, int
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for text in ["0", "0_0", "010", "0b11", "0B_1", "0o17", "-0X_fF", "0x", "0x__1", "0_x1", "zZ", "1zzzzzzzzzzzzzzzzzz"]:
    for base in [0, 2, 8, 16, 36]:
        attempt(lambda: int(text, base))
