# An operator method that is set to None raises TypeError and blocks the reflected method.
# language: Data model, Special method names
class Closed:
    __add__ = None
class Right:
    def __radd__(self, other):
        return "radd"
try:
    print(Closed() + Right())
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
