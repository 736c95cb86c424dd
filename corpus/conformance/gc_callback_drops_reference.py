# A weak reference that its own callback releases is counted with the garbage.
# cpython
import gc
import weakref
class Node:
    pass
def forget(reference):
    references.pop()
    print("callback", len(references))
gc.collect()
node = Node()
node.me = node
references = [weakref.ref(node, forget), weakref.proxy(node, forget)]
del node
print(gc.collect())
