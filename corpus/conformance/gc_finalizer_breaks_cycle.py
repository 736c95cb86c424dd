# A finalizer that breaks its cycle frees the others at once, and the collection counts none of them.
# cpython
import gc
class Node:
    def __del__(self):
        print("enter", self.name, gc.is_finalized(self), gc.collect())
        self.other = None
        print("leave", self.name)
gc.collect()
first = Node()
second = Node()
first.name = "first"
second.name = "second"
first.other = second
second.other = first
del first, second
print(gc.collect())
