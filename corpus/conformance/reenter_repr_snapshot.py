# The repr of a set or a view is made from a snapshot.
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
box = {"a": Meddler(wipe), "b": 2}
print(repr(box.values()), len(box))
box = set([Meddler(wipe), 1, 2])
print(repr(box), len(box))
