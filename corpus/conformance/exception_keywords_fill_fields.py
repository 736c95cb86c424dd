# AttributeError, NameError and ImportError keep their keywords as attributes and out of args.
# cpython
error = AttributeError("text", name="n", obj=1)
print(error.args, error.name, error.obj)
print(NameError(name="x").name, ImportError("m", path="p").path)
try:
    print(OSError(errno=1))
except Exception as error:
    print(type(error).__name__, error)
