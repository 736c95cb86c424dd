# A class statement checks what __prepare__ returns and what becomes of the __class__ cell.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Unprepared(type):
    def __prepare__(name, bases):
        return 1
class Preparer:
    def __prepare__(self, name, bases):
        return None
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
for meta in (Unprepared, Preparer(), Dropping, Swapping, 1):
    attempt(lambda: define(meta))
