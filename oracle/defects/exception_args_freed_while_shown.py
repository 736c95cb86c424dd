# An exception shows its argument, even if looking up that argument's __repr__ replaces args.
class Item:
    @property
    def __repr__(self):
        error.args = ()
        raise AttributeError
error = ValueError(Item())
print(str(error)[:5])
