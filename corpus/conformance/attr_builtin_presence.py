# hasattr finds every attribute of a built-in, whether or not its value is ever needed.
# cpython
def function(self):
    pass
class A:
    method = function
for value in (1, 1.5, "", [], {}, int, A, A(), function, A().method, len, list.append, (1).__repr__, property()):
    missing = []
    for name in dir(value):
        if not hasattr(value, name):
            missing.append(name)
    print(missing)
print(hasattr(int, "__annotations__"), hasattr(A, "__annotations__"), hasattr(A().method, "__code__"))
print(type(list.__sizeof__), type([].__sizeof__), type(int.__mul__), type.__dict__["__flags__"], iter(()).__doc__)
