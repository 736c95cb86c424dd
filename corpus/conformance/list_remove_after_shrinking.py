# remove deletes whatever is at the position where it found a match, if anything still is.
# cpython
class Meddler:
    def __eq__(self, other):
        change()
        return True
    def __repr__(self):
        return "meddler"
def push():
    items.insert(0, "new")
items = [Meddler(), 1]
change = push
items.remove(0)
print(items)
items = [1, Meddler()]
change = items.clear
items.remove(0)
print(items)
