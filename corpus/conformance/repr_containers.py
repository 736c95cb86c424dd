# Empty and small containers and the singletons have fixed reprs.
# cpython
print((), (1,), [()], {}, set(), frozenset(), frozenset([3]), slice(1, None))
print(None, True, NotImplemented, type(None), type(NotImplemented))
