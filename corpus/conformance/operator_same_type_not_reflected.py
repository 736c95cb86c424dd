# The reflected method is not tried when both operands have the same type.
# language: Data model, Emulating numeric types
class Shy:
    def __add__(self, other):
        print("add")
        return NotImplemented
    def __radd__(self, other):
        return "radd"
try:
    print(Shy() + Shy())
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
