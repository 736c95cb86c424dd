# A class statement needs a mapping from __prepare__.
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
def define(meta):
    class Made(metaclass=meta):
        def method(self):
            return super()
for meta in (Unprepared, Preparer(), 1):
    attempt(lambda: define(meta))
