# Each instance uses up a spare name, and one that finds no room moves to a dict in its own order.
# cpython
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
for earlier in [0, 26, 27, 40]:
    class Holder:
        pass
    first = Holder()
    first.a = None
    for number in range(earlier):
        Holder()
    holder = Holder()
    holder.b = Mortal("b")
    holder.c = Mortal("c")
    holder.a = Mortal("a")
    del holder
