# Fill, width and precision count code points.
# language: string, Format Specification Mini-Language
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for spec in ["\u20ac>1", "\u20ac^7.2", "05", ".1", ".0"]:
    attempt(lambda: format("a\u20acb", spec))
print(format(12, "\u20ac>1") == "12", format("a\u20ac", ".1") == "a")
