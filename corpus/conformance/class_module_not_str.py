# A class's repr leaves out a __module__ that is no str.
# cpython
class A:
    pass
for module in (1, "builtins", "elsewhere"):
    A.__module__ = module
    print(A, repr(A())[:9])
