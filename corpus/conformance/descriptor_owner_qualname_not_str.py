# A built-in method's __qualname__ asks the type of its instance, which must answer with a str.
# cpython
class Meta(type):
    def __getattribute__(cls, name):
        return [name] if name == "__qualname__" else type.__getattribute__(cls, name)
class Items(list, metaclass=Meta):
    pass
try:
    print(Items().append.__qualname__)
except TypeError as error:
    print(error)
