# A TypeError from the left method propagates, and the reflected method is not tried.
# language: Data model, Emulating numeric types
class Left:
    def __add__(self, other):
        raise TypeError("mine")
class Right:
    def __radd__(self, other):
        return "radd"
try:
    print(Left() + Right())
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
