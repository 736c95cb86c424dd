# An exception from `__set_name__` gains a note, and the hook sees a snapshot of the namespace.
# cpython
class Fails:
    def __set_name__(self, owner, name):
        raise KeyError(name)
class Adds:
    def __set_name__(self, owner, name):
        print(name)
        owner.late = Fails()
        del owner.second
class Tells:
    def __set_name__(self, owner, name):
        print(name, hasattr(owner, name))
class Fine:
    first = Adds()
    second = Tells()
try:
    class Broken:
        field = Fails()
except KeyError as error:
    print(repr(error), error.__notes__)
