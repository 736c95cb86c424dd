# `object.__new__` and `object.__init__` take extra arguments only if just the other one is overridden.
# cpython
class Neither:
    pass
class WithInit:
    def __init__(self, value):
        pass
class WithNew:
    def __new__(cls, value):
        return object.__new__(cls)
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: object(1))
attempt(lambda: Neither(1))
attempt(lambda: type(WithInit(1)))
attempt(lambda: type(WithNew(1)))
attempt(lambda: object.__new__(WithNew, 1))
attempt(lambda: object.__init__(WithInit(1), 1))
attempt(lambda: object.__init__(Neither(), 1))
