# A __class_getitem__ that is assigned after the class is made stays a plain function.
# cpython
class A:
    def __new__(cls):
        return 1
    def __init_subclass__(cls):
        print("subclass", cls.__name__)
    def __class_getitem__(cls, key):
        return (cls.__name__, key)
class B(A):
    pass
A.__class_getitem__ = lambda key: key
print(B[3], type(A.__dict__["__class_getitem__"]).__name__)
