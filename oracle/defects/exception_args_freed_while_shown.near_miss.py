# A variable keeps the argument alive.
class Item:
    @property
    def __repr__(self):
        error.args = ()
        raise AttributeError
item = Item()
error = ValueError(item)
print(str(error)[:5])
