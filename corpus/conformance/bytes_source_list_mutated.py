# bytes() sees the changes that an item's __index__ makes to the source list.
# cpython
class Changes:
    def __init__(self, change):
        self.change = change
    def __index__(self):
        self.change()
        return 1
    def __del__(self):
        print("freed")
items = []
for change in [items.clear, lambda: items.extend([3, 4])]:
    items[:] = [Changes(change), 2]
    print(bytes(items))
items.clear()
