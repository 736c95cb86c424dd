# A right operand of a subclass that overrides the reflected method is asked first.
# language: Data model, Emulating numeric types
class Base:
    def __add__(self, other):
        return "base add"
    def __radd__(self, other):
        return "base radd"
class Derived(Base):
    def __radd__(self, other):
        return "derived radd"
print(Base() + Derived())
print(Derived() + Base())
