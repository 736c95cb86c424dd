# type() checks the number and the types of its arguments.
# cpython
class Meta(type):
    pass
class Entries:
    def __mro_entries__(self, bases):
        return ()
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: type())
attempt(lambda: type(1, 2))
attempt(lambda: Meta(1))
attempt(lambda: type.__new__(type, 1))
attempt(lambda: type(1, (), {}))
attempt(lambda: type("A", [], {}))
attempt(lambda: type("A", (), None))
attempt(lambda: type("A", (1,), {}))
attempt(lambda: type("A", (Entries(),), {}))
attempt(lambda: type("A\0", (), {}))
attempt(lambda: type("A", (bool,), {}))
attempt(lambda: type.__init__(Meta, 1, 2))
attempt(lambda: type(iter([]))())
