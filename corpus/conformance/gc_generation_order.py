# A collection leaves older garbage alone, and a full one takes the old, the young, then the middle generation.
# cpython
import gc
class Loop:
    def __init__(self, name):
        self.name = name
        self.me = self
    def __del__(self):
        print("del", self.name)
old = Loop("old")
gc.collect()
middle = Loop("middle")
gc.collect(0)
del old, middle
print(gc.collect(0))
Loop("young")
print(gc.collect())
