# When the left method returns NotImplemented, the right operand's reflected method is called.
# language: Data model, Emulating numeric types
class Left:
    def __sub__(self, other):
        print("sub")
        return NotImplemented
class Right:
    def __rsub__(self, other):
        return "rsub " + type(other).__name__
print(Left() - Right())
