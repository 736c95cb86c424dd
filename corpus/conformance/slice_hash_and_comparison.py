# Slices compare and hash as tuples of their bounds do.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
print(slice(1) == slice(None, 1, None), slice(1, 2) < slice(1, 3), slice(1) != 1, slice(1, 2, 3), slice([]))
print(hash(slice(1, 2, 3)), hash(slice(None)))
attempt(lambda: hash(slice([])))
attempt(lambda: slice(1, 2) < slice("a", 2))
