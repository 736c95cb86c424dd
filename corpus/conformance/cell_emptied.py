# Reading an empty cell is a ValueError, but emptying it again is no error.
# cpython
import types
def show(cell):
    try:
        print(repr(cell.cell_contents))
    except Exception as e:
        print(type(e).__name__, e)
c = types.CellType()
alias = c
del c.cell_contents
show(alias)
del c.cell_contents
print("second delete accepted")
try:
    print(hasattr(types.CellType(), "cell_contents"))
except Exception as e:
    print(type(e).__name__, e)
try:
    print(getattr(types.CellType(), "cell_contents", "default"))
except Exception as e:
    print(type(e).__name__, e)
