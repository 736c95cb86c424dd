# A cell's comparison methods decline anything but a cell.
# cpython
import types
empty = types.CellType()
print(empty.__eq__(None), empty.__le__(empty), repr(empty)[-8:])
