# Raising an exception again cuts it out of the context chain.
# cpython
first = KeyError(1)
second = KeyError(2)
third = KeyError(3)
second.__context__ = first
third.__context__ = second
try:
    try:
        raise third
    except KeyError:
        raise first
except KeyError:
    print(repr(first.__context__), repr(third.__context__), second.__context__)
