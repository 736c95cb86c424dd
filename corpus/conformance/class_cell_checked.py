# A class statement checks that the __class__ cell ends up holding the new class.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Dropping(type):
    def __new__(meta, name, bases, names):
        del names["__classcell__"]
        return type.__new__(meta, name, bases, names)
class Swapping(type):
    def __new__(meta, name, bases, names):
        type.__new__(meta, name, bases, names)
        return int
def define(meta):
    class Made(metaclass=meta):
        def method(self):
            return super()
for meta in (Dropping, Swapping):
    attempt(lambda: define(meta))
