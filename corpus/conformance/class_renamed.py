# A class's repr follows its __qualname__ and __module__, and messages follow its __name__.
# cpython
class A:
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
A.__name__ = "x.y"
A.__qualname__ = "q"
print(A, A.__name__, A.__doc__)
A.__module__ = "m"
print(A, repr(A())[:12])
attempt(lambda: A().missing)
