# An exception from __set_name__ gains a note that names the attribute.
# cpython
class Fails:
    def __set_name__(self, owner, name):
        raise KeyError(name)
try:
    class Broken:
        field = Fails()
except KeyError as error:
    print(repr(error), error.__notes__)
