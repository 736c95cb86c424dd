# max asks whether each new item is greater, and min whether it is less.
# cpython
class Item:
    def __init__(self, name):
        self.name = name
    def __gt__(self, other):
        print(self.name, ">", other.name)
    def __lt__(self, other):
        print(self.name, "<", other.name)
items = [Item("a"), Item("b"), Item("c")]
print(max(items).name, min(items).name)
