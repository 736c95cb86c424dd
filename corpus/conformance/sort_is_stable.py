# Sorting keeps equal items in their order, also inside a descending run.
# language: Built-in Types, Lists
class Keyed:
    def __init__(self, key, label):
        self.key = key
        self.label = label
    def __lt__(self, other):
        return self.key < other.key
    def __repr__(self):
        return repr((self.key, self.label))
for keys in ([3, 3, 2, 2, 2, 1, 4, 4], [1, 1, 1, 0], [2, 1, 2, 1, 0, 2], [], [1]):
    items = []
    for key in keys:
        items.append(Keyed(key, len(items)))
    items.sort()
    print(items)
