# A dict releases in insertion order, each key before its value, and is empty before the first finalizer runs.
# cpython
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Watcher:
    def __del__(self):
        print("sees", len(table))
table = {Mortal("k1"): Mortal("v1"), 0: Watcher(), Mortal("k2"): Mortal("v2")}
table.clear()
table = {Mortal("k3"): Mortal("v3")}
del table[next(iter(table))]
table = {Mortal("k4"): Mortal("v4"), Mortal("k5"): Mortal("v5")}
del table
