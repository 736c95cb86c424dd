# object.__getattribute__ takes a class for an instance, and does not search its bases.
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
attempt(lambda: object.__getattribute__(A, "own"))
attempt(lambda: object.__getattribute__(A, "inherited"))
attempt(lambda: object.__getattribute__(int, "real"))
