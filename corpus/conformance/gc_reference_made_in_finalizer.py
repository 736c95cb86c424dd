# A weak reference that a finalizer makes to garbage dies with no callback, unless the garbage is resurrected.
# cpython
import gc
import weakref
class Node:
    def __del__(self):
        references.append(weakref.ref(self, lambda reference: print("callback")))
        if self.returns:
            saved.append(self)
references = []
saved = []
for returns in (False, True):
    node = Node()
    node.me = node
    node.returns = returns
    del node
    gc.collect()
    print(references[-1]() is None)
saved.clear()
gc.collect()
