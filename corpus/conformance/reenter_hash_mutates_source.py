# A constructor sees the changes that a key's __hash__ makes to its source.
# cpython
class Key:
    def __init__(self, action):
        self.action = action
    def __hash__(self):
        self.action()
        return 1000
    def __repr__(self):
        return "key"
def lengthen():
    source.append(3)
def add_pair():
    source.append(("late", 1))
def enlarge():
    origin["extra"] = 0
source = [Key(lengthen), 2]
print(set(source), source)
source = [1, 2]
source.insert(1, Key(source.clear))
print(frozenset(source), source)
source = [(Key(add_pair), 0)]
print(dict(source))
origin = {1: Key(enlarge), 2: 0}
try:
    set(origin.values())
except Exception as e:
    print(type(e).__name__, e)
