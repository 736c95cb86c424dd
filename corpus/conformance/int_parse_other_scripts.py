# int() and float() read the decimal digits and spaces of any script.
# language: Built-in Functions, int
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
for text in ["\u0661\u0662", "\u3000-\uff19\x85", "\U0001d7d8\U0001d7ed", "1\xb2", "\xe9", "1\u2003.5"]:
    attempt(lambda: int(text))
    attempt(lambda: float(text))
