# An object with neither __bool__ nor __len__ is true.
# language: Built-in Types, Truth Value Testing
class Row(list):
    pass
def nothing():
    pass
print(bool(object()), bool(Row), bool(nothing), bool(iter([])), bool(slice(0, 0)))
print(bool(ValueError()), bool(ValueError(0)))
