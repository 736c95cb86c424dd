# A list's repr walks the live list while an item's __repr__ changes it.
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
def grow():
    box.append("added")
def peek():
    print("inside:", box)
box = [1, Meddler(wipe), 2, 3]
print(repr(box), len(box))
box = [Meddler(grow), 2]
print(repr(box), len(box))
box = [0, 1, 2]
box[0] = Meddler(box.pop)
print(repr(box), len(box))
box = [Meddler(peek)]
print(repr(box))
