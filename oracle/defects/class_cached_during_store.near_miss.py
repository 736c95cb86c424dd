# A key's __eq__ may read an attribute just before it is replaced.
class Name(str):
    __hash__ = str.__hash__
    def __eq__(self, other):
        if reads and reads.pop():
            Holder.size, Holder.size
        return True
reads = []
Holder = type("Holder", (), {Name("size"): "old"})
reads = [False, True]
Holder.size = "new"
print(Holder.size)
