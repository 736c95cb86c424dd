# An item iterator keeps its last pair alive and refills it when nobody else holds it.
# cpython
import gc
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
table = {1: Mortal("first"), 2: Mortal("second")}
walker = iter(table.items())
print(gc.is_tracked(next(walker)))
table[1] = None
print("replaced")
pair = next(walker)
print("stepped")
table.clear()
del pair
print("dropped")
del walker
