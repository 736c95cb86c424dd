# Setting or deleting a special method reaches every subclass that does not override it.
# language: Data model, Special method lookup
class Base:
    pass
class Middle(Base):
    pass
class Leaf(Middle):
    pass
class Own(Base):
    def __len__(self):
        return 9
def lengths():
    found = []
    for cls in (Base, Middle, Leaf, Own):
        try:
            found.append(len(cls()))
        except TypeError:
            found.append(None)
    print(found)
lengths()
Base.__len__ = lambda self: 1
lengths()
Middle.__len__ = lambda self: 2
del Own.__len__
lengths()
del Base.__len__
lengths()
