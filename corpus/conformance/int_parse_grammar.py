# int() takes blanks, a sign and digits with single underscores between them.
# language: Built-in Functions, int
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for text in ["12", " +12\n", "-0", "1_000", "007", "", " ", "-", "+ 1", "_1", "1_", "1__0", "1.0", "1\x00", "1\t",
             "0x10", "9223372036854775808", "-9223372036854775808", "000_123456789012345678901234567890"]:
    attempt(lambda: int(text))
    attempt(lambda: int(bytes(text, "ascii")))
