# A bad spec is refused for its first fault.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
for spec in [".", ".2", "z", "+", " ", "#", "=5", ",_", "_,", ",,", ".,_", ",x", "_c", ",n", "._n", ",\xe9", "\x00", "\u20ac",
             "xx5", "+c", "#c", "99999999999999999999", ".2147483647f"]:
    for value in [12, 1.5, "ab"]:
        attempt(lambda: format(value, spec))
attempt(lambda: (1).__format__(None))
attempt(lambda: "a".__format__(1))
attempt(lambda: (1.5).__format__())
