# An exception's str and repr come from its args, which can be replaced by any iterable but not deleted.
# cpython
for error in (Exception(), Exception("a"), Exception("a", 2), Exception((1, 2)), KeyError(), KeyError("k"), KeyError("k", 1)):
    print(error.args, ascii(str(error)), repr(error))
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
