# Type c gives the character with that code point.
# language: string, Format Specification Mini-Language
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for value in [0, 97, 0x20AC]:
    for spec in ["c", "03c", "\U0001f600^4c"]:
        attempt(lambda: list(bytes(format(value, spec), "utf-8")))
