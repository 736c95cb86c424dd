# super takes a type and an instance or subclass of it, by its real or its claimed class.
# cpython
class A:
    def name(self):
        return "A"
class B(A):
    pass
class Claims:
    __class__ = B
class Mine(super):
    pass
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
for kind in (super, Mine):
    attempt(lambda: kind(1))
    attempt(lambda: kind(None, 2))
    attempt(lambda: kind(A, 1, 2))
    attempt(lambda: kind(A, 1))
    attempt(lambda: kind(A, int))
    print(kind(B), kind(B, None), kind(B, B), kind(B, B()), kind(B, Claims()).name(), kind.__new__(kind))
try:
    super()
except RuntimeError as error:
    print(error)
