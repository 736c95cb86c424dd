import gc
import types
import weakref
class Node:
    def __del__(self):
        global deaths
        deaths += 1
deaths = 0
for i in range(700000):
    node = Node()
    node.cell = types.CellType(node)
    watch = weakref.ref(node)
del node
gc.collect()
print(deaths, watch())
