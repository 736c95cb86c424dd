# isinstance does not ask the metaclass about an object's exact class, and neither do type's own checks.
# cpython
class Meta(type):
    def __instancecheck__(cls, value):
        print("instance")
        return value == 1
    def __subclasscheck__(cls, other):
        print("subclass")
        return other is not cls and [0]
class A(metaclass=Meta):
    pass
print(type.__instancecheck__(A, 1), type.__subclasscheck__(A, A), A.__subclasshook__(int))
print(isinstance(A(), A))
