# A cell's repr names the type of its content and does not call that content's repr.
# cpython
import types
class Secret:
    def __repr__(self):
        print("repr called")
        return "secret"
Cell = types.CellType
c = Cell(Secret())
print(Cell, Cell.__mro__, Cell.__hash__, Cell.cell_contents)
print(repr(c)[:11], ": Secret object at 0x" in repr(c), repr(Cell())[-8:], str(c) == repr(c))
c.cell_contents = c
print(": cell object at 0x" in repr(c), callable(c), hasattr(c, "__dict__"))
