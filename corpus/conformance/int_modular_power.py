# Three-argument pow gives a result with the modulus's sign, and inverts for a negative exponent.
# language: Built-in Functions, pow
print(pow(3, 200, 7), pow(3, 2, -7), pow(38, -1, mod=97), pow(5, 0, 1))
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: pow(2, -1, 4))
attempt(lambda: pow(2, 2, 0))
attempt(lambda: pow(2.0, 2, 3))
