# A cell holds any one object, and None is an object like any other.
# cpython
import types
def show(cell):
    try:
        print(repr(cell.cell_contents))
    except Exception as e:
        print(type(e).__name__, e)
c = types.CellType()
show(c)
c.cell_contents = None
show(c)
row = [1]
alias = c
alias.cell_contents = row
row.append(2)
show(c)
print(c.cell_contents is row)
setattr(c, "cell_contents", NotImplemented)
show(c)
show(types.CellType((1, 2)))
print(types.CellType(types.CellType("inner")).cell_contents.cell_contents)
