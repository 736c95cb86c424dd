# A class whose __module__ cannot be read still has a repr, but a message that needs its full name fails.
# cpython
class Key(str):
    def __hash__(self):
        return hash("__module__")
    def __eq__(self, other):
        if armed:
            raise KeyError(other)
        return False
armed = False
A = type("A", (), {Key("k"): 1, "__hash__": None})
armed = True
print(repr(A))
try:
    print({A(): 1})
except (KeyError, TypeError) as error:
    print(repr(error))
armed = False
