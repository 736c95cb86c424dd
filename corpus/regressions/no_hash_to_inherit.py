# A class gets __hash__ = None of its own only if nothing in its MRO has a __hash__.
class Meta(type):
    pass
base = Meta("Base", (), {})
Meta.mro = lambda cls: [cls]
born_alone = Meta("Alone", (), {})
base.__bases__ = base.__bases__
del Meta.mro
for parent in [base, born_alone]:
    print("__hash__" in Meta("Child", (parent,), {}).__dict__)
