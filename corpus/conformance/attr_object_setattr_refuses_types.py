# `object.__setattr__` does not apply to a class, and `object.__getattribute__` does not search its bases.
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
attempt(lambda: object.__getattribute__(A, "own"))
attempt(lambda: object.__getattribute__(A, "inherited"))
attempt(lambda: object.__getattribute__(int, "real"))
attempt(lambda: type.__setattr__(A, 1, 1))
attempt(lambda: type.__getattribute__(A, 1))
