# An exception's args can be replaced by any iterable, but not deleted.
# cpython
error = ValueError(1)
error.args = "xy"
print(error.args, error, repr(error))
error.__init__(3)
print(error.args)
try:
    error.args = 5
except TypeError as problem:
    print(problem)
try:
    del error.args
except TypeError as problem:
    print(problem)
