# A cell takes at most one argument, and compares with nothing but a cell.
# cpython
import types
try:
    types.CellType(1, 2)
except TypeError as problem:
    print(problem)
empty = types.CellType()
print(empty.__eq__(None), empty.__le__(empty), repr(empty)[-8:])
