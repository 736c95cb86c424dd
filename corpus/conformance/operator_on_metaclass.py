# An operator applied to a class uses the metaclass's method.
# language: Data model, Special method lookup
class Meta(type):
    def __mul__(cls, count):
        return [cls.__name__] * count
class Cell(metaclass=Meta):
    def __mul__(self, count):
        return "instance"
print(Cell * 2, Cell() * 2)
