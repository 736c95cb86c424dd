# A class whose first mro call stores and deletes __next__ gets a wrapper that refuses.
# cpython
class Meta(type):
    def mro(cls):
        cls.__next__ = None
        del cls.__next__
        return type.mro(cls)
class Plain(metaclass=Meta):
    pass
print(Plain.__dict__["__next__"])
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: Plain().__next__())
attempt(lambda: next(Plain()))
