# A plain slice releases its items backwards, an extended one forwards, and the list is whole by then.
# cpython
class Watcher:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name, len(items))
def fill():
    for index in range(5):
        items.append(Watcher(index))
items = []
fill()
items[1:4] = [None]
items.clear()
fill()
del items[::-2]
items[::-1] = [1, 2]
del items[:]
