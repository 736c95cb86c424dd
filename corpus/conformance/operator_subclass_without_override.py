# A subclass that only inherits the reflected method does not go before the left operand.
# language: Data model, Emulating numeric types
class Base:
    def __add__(self, other):
        return "add"
    def __radd__(self, other):
        return "radd"
class Derived(Base):
    pass
print(Base() + Derived())
