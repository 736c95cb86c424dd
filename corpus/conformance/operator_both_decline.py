# When both operands return NotImplemented, the operator raises TypeError.
# language: Data model, Emulating numeric types
class Left:
    def __mul__(self, other):
        print("mul")
        return NotImplemented
class Right:
    def __rmul__(self, other):
        print("rmul")
        return NotImplemented
try:
    print(Left() * Right())
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
