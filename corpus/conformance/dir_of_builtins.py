# dir() of a built-in value lists the attributes of its type.
# cpython
import types
print("append" in dir([]), "append" in dir(()), "__len__" in dir(5), "__bool__" in dir(None))
print(dir(types.CellType())[-1], "args" in dir(ValueError()), "start" in dir(slice(1)))
