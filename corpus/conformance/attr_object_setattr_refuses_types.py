# object's __setattr__ and __delattr__ do not apply to a class.
# cpython
class Base:
    inherited = 1
class A(Base):
    own = 2
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: object.__setattr__(A, "x", 1))
attempt(lambda: object.__delattr__(A, "own"))
