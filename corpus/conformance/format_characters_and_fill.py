# Type c gives a code point, and any code point can fill.
# language: Format Specification Mini-Language
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for value in [0, 97, 0x20AC, 0x10FFFF, 0x110000, -1, 0x10000000000000000]:
    for spec in ["c", "03c", "\U0001f600^4c"]:
        attempt(lambda: format(value, spec))
for spec in ["\u20ac>1", "\u20ac^7.2", "05", ".1", ".0", "\u0665"]:
    attempt(lambda: format("a\u20acb", spec))
print(format(12, "\u20ac>1") == "12", format("a\u20ac", ".1") == "a")
