# An attribute that a key's __eq__ reads while it is being replaced has its new value afterwards.
class Name(str):
    __hash__ = str.__hash__
    def __eq__(self, other):
        if reads and reads.pop():
            Holder.size, Holder.size
        return True
reads = []
Holder = type("Holder", (), {Name("size"): "old"})
reads = [True, False]
Holder.size = "new"
print(Holder.size)
