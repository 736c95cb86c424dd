# Slots are released most derived class first and in name order, before the other attributes.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print(self.name)
class Base:
    __slots__ = ("d", "b")
class Middle(Base):
    pass
class Leaf(Middle):
    __slots__ = ("c", "a")
leaf = Leaf()
for name in ("extra", "d", "c", "b", "a"):
    setattr(leaf, name, Noisy(name))
del leaf
print("end")
