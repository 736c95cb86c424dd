# A comparison that fails, at any stage, leaves every item in the list.
# cpython
class Fragile:
    def __init__(self, key):
        self.key = key
    def __lt__(self, other):
        global budget
        budget -= 1
        if budget < 0:
            raise ValueError
        return self.key < other.key
for allowed in range(0, 330, 11):
    items = []
    for shape in (range(9, 0, -1), range(0, 400, 9), range(100, 160), range(3, 300, 8)):
        for key in shape:
            items.append(Fragile(key))
    budget = allowed
    try:
        items.sort()
    except ValueError:
        pass
    keys = []
    for item in items:
        keys.append(item.key)
    print(len(keys), hash(tuple(keys)))
