# type's __setattr__ and __getattribute__ refuse a name that is no str.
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
attempt(lambda: type.__setattr__(A, 1, 1))
attempt(lambda: type.__getattribute__(A, 1))
