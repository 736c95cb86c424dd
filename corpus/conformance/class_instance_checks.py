# isinstance and issubclass ask the metaclass, except for an object's exact class.
# language: 3.3.4 Customizing instance and subclass checks
class Meta(type):
    def __instancecheck__(cls, value):
        print("instance")
        return value == 1
    def __subclasscheck__(cls, other):
        print("subclass")
        return other is not cls and [0]
class A(metaclass=Meta):
    pass
print(isinstance(A(), A), isinstance(1, A), isinstance(2, (str, (A,), ())))
print(issubclass(A, A), issubclass(5, A), issubclass(bool, (str, int, A)))
print(type.__instancecheck__(A, 1), type.__subclasscheck__(A, A), A.__subclasshook__(int))
