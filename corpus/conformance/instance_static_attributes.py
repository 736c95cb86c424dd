# Names assigned through self in the class body are known to the class from the start, in sorted order.
# cpython
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Holder:
    def fill(self):
        self.z = Mortal("z")
        self.m = Mortal("m")
holder = Holder()
holder.a = Mortal("a")
holder.fill()
print(Holder.__static_attributes__, list(holder.__dict__))
del holder
