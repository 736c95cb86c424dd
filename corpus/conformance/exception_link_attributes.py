# Context, cause, traceback and the suppress flag check what is assigned and cannot be deleted.
# cpython
error = Exception()
for name in ("__context__", "__cause__", "__traceback__", "__suppress_context__", "__dict__"):
    print(name, getattr(error, name))
    for value in (1, KeyError, KeyError(1), None, False):
        try:
            setattr(error, name, value)
            print(repr(getattr(error, name)), error.__suppress_context__)
        except TypeError as problem:
            print(problem)
    try:
        delattr(error, name)
    except TypeError as problem:
        print(problem)
