# A cell takes at most one argument.
# cpython
import types
try:
    types.CellType(1, 2)
except TypeError as problem:
    print(problem)
