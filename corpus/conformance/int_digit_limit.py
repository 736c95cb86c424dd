# Conversions to and from more than 4300 digits are refused, except in bases that are powers of two.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
nines = "9".__mul__(4300)
largest = int(nines)
print(repr(largest) == nines, repr(0 - largest)[:3])
huge = int("f".__mul__(5000), 16)
attempt(lambda: repr(largest + 1))
attempt(lambda: format(huge, "d"))
attempt(lambda: len(format(huge, "x")))
attempt(lambda: int(nines.__add__("9")))
attempt(lambda: int("0".__add__(nines), 0))
attempt(lambda: int(nines.__add__("9x")))
attempt(lambda: int(nines.__add__("9"), 36))
