# An empty cell sorts before every full one.
# cpython
import types
def order(a, b):
    try:
        print(a == b, a != b, a < b, a <= b, a > b, a >= b)
    except Exception as e:
        print(type(e).__name__, e)
Cell = types.CellType
order(Cell(), Cell())
order(Cell(), Cell(None))
order(Cell(float("-inf")), Cell())
order(Cell(Cell()), Cell(Cell(0)))
