# A cell is neither equal to nor ordered against anything but a cell.
# cpython
import types
def order(a, b):
    try:
        print(a == b, a != b, a < b, a <= b, a > b, a >= b)
    except Exception as e:
        print(type(e).__name__, e)
Cell = types.CellType
order(Cell(1), 1)
order(None, Cell())
print(Cell(1) == 1, Cell() != None, Cell.__eq__(Cell(1), 1))
