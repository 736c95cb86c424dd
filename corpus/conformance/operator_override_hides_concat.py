# A list subclass whose __add__ returns NotImplemented does not fall back on concatenation.
# language: Data model, Emulating numeric types
class Items(list):
    def __add__(self, other):
        return NotImplemented
try:
    print(Items([1]) + [2])
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
