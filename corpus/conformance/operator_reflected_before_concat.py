# The right operand's __radd__ is used when a list, a tuple or a str is on the left.
# language: Data model, Emulating numeric types
class Tail:
    def __radd__(self, other):
        return "radd"
print([1] + Tail(), (1,) + Tail(), "a" + Tail(), b"a" + Tail())
