# A cell that holds itself is collected.
# cpython
import gc
import types
gc.collect()
cell = types.CellType()
cell.cell_contents = cell
print(gc.is_tracked(cell), gc.collect())
del cell
print(gc.collect())
