# An assignment to __bases__ that fails for a subclass leaves the old bases and special methods in place.
# cpython
def rebase(cls, bases):
    try:
        cls.__bases__ = bases
        print("ok", cls.__mro__)
    except TypeError as e:
        print(type(e).__name__, e)
class Old:
    era = "old"
class New:
    era = "new"
    def __len__(self):
        return 0
class Mid(Old):
    pass
class Low(Mid):
    pass
x = Low()
rebase(Mid, (New,))
class Picky(Old, Mid):
    pass
rebase(Mid, (Old,))
print(Mid.__bases__, Low.__mro__, x.era, len(x), Old.__subclasses__())
