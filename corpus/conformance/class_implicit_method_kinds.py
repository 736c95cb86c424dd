# A function named __new__ is made a static method, and __init_subclass__ or __class_getitem__ a class method.
# language: Data model, Customizing class creation
class A:
    def __new__(cls):
        return 1
    def __init_subclass__(cls):
        print("subclass", cls.__name__)
    def __class_getitem__(cls, key):
        return (cls.__name__, key)
for name in ("__new__", "__init_subclass__", "__class_getitem__"):
    print("##", type(A.__dict__[name]).__name__)
class B(A):
    pass
print(B(), B[2])
