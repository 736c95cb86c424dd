# Without an in-place method, an augmented assignment uses the plain and then the reflected method.
# language: Data model, Emulating numeric types
class Left:
    def __add__(self, other):
        print("add")
        return NotImplemented
class Right:
    def __radd__(self, other):
        return "radd"
x = Left()
x += Right()
print(x)
