# round passes the digits to __round__ only if they are given and not None.
# language: Built-in Functions, round
class Amount:
    def __round__(self, *digits):
        return digits
print(round(Amount()), round(Amount(), None), round(Amount(), ndigits="x"))
try:
    print(round("1.5"))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
