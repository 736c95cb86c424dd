# divmod does not fall back on __floordiv__ and __mod__.
# language: Built-in Functions, divmod
class Amount:
    def __floordiv__(self, other):
        return 1
    def __mod__(self, other):
        return 2
try:
    print(divmod(Amount(), 1))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
