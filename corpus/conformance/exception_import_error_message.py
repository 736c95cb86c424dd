# ImportError shows msg, its only argument, if that is an exact str.
# cpython
print(ImportError().msg, ImportError("a").msg, ImportError("a", "b").msg, ModuleNotFoundError(1).msg)
error = ImportError("a")
error.msg = "b"
error.name = error.path = error.name_from = "c"
print(error, repr(error), error.name, error.path, error.name_from)
error.msg = 1
print(error)
error.__init__()
print(error.msg, error.name, error.path, error.name_from)
