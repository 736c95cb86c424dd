# A ring that survives a collection is finalized starting from the member that was held.
# cpython
import gc
class Node:
    def __del__(self):
        print("del", self.name)
def ring(names):
    nodes = []
    for name in names:
        node = Node()
        node.name = name
        nodes.append(node)
    for index in range(len(nodes)):
        nodes[index - 1].next = nodes[index]
    return nodes[2]
gc.collect()
ring("abcd")
print(gc.collect())
held = ring("efgh")
gc.collect()
del held
print(gc.collect())
