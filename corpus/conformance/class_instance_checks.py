# isinstance and issubclass ask the metaclass of their second argument.
# language: Data model, Customizing instance and subclass checks
class Meta(type):
    def __instancecheck__(cls, value):
        print("instance")
        return value == 1
    def __subclasscheck__(cls, other):
        print("subclass")
        return other is not cls and [0]
class A(metaclass=Meta):
    pass
print(isinstance(1, A), isinstance(2, (str, (A,), ())))
print(issubclass(A, A), issubclass(5, A), issubclass(bool, (str, int, A)))
