# A dict's repr walks the live dict while a key's or a value's __repr__ changes it.
# cpython
class Meddler:
    def __init__(self, action):
        self.action = action
    def __hash__(self):
        return 0
    def __repr__(self):
        self.action()
        return "meddler"
def wipe():
    box.clear()
def edit():
    del box["b"]
    box["c"] = "changed"
    box["d"] = "added"
box = {Meddler(wipe): ["value survives"], "b": 2}
print(repr(box), len(box))
box = {"a": Meddler(edit), "b": 2, "c": 3}
print(repr(box), len(box))
