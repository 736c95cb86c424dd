# A plain operator never calls the in-place method.
# language: Data model, Emulating numeric types
class OnlyInPlace:
    def __iadd__(self, other):
        return "iadd"
try:
    print(OnlyInPlace() + 1)
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
