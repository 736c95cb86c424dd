# A refused assignment to __bases__ says why the bases do not fit.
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
rebase(Mid, (New,))
rebase(Mid, ())
rebase(Mid, [Old])
rebase(Mid, (1,))
rebase(Mid, (Low,))
rebase(Mid, (Old, Old))
rebase(Mid, (list,))
rebase(Old, (New,))
rebase(bool, (object,))
