# A loop of contexts that was made by hand does not make raise hang.
# cpython
first = KeyError(1)
second = KeyError(2)
third = KeyError(3)
first.__context__ = third
third.__context__ = second
second.__context__ = third
try:
    try:
        raise first
    except KeyError:
        raise ValueError(4)
except ValueError as error:
    print(error.__context__ is first)
try:
    try:
        raise first
    except KeyError:
        raise first
except KeyError:
    print(first.__context__ is third)
