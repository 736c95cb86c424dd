# OSError looks its subclass up by the number's hash, so an error from __hash__ comes out of the constructor.
# cpython
class Number(int):
    def __hash__(self):
        raise KeyError("hash")
class Own(OSError):
    pass
try:
    OSError(Number(2), "text")
except KeyError as error:
    print(repr(error))
print(repr(Own(Number(2), "text")))
