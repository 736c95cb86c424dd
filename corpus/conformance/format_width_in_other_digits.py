# A width may be written in the decimal digits of any script.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for spec in ["\u0665", "\u0661\u0660"]:
    attempt(lambda: format("a\u20acb", spec))
