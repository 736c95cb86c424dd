# A MemoryError from a failed allocation does not chain to the exception that is being handled.
try:
    try:
        raise KeyError
    except KeyError:
        [1, 2].__mul__(9223372036854775807)
except MemoryError as error:
    print(error.__context__)
