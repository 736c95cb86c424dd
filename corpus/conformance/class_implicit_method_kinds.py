# A function named `__new__`, `__init_subclass__` or `__class_getitem__` is wrapped when the class is made.
# language: 3.3.3.1 Customizing class creation
class A:
    def __new__(cls):
        return 1
    def __init_subclass__(cls):
        print("subclass", cls.__name__)
    def __class_getitem__(cls, key):
        return (cls.__name__, key)
for name in ("__new__", "__init_subclass__", "__class_getitem__"):
    print(type(A.__dict__[name]).__name__)
class B(A):
    pass
print(B(), B[2])
A.__class_getitem__ = lambda key: key
print(B[3], type(A.__dict__["__class_getitem__"]).__name__)
