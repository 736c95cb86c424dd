# isdisjoint asks an exact set or a view for its length, but only iterates a subclass of set.
# cpython
class Sized(set):
    def __len__(self):
        raise KeyError("len")
print({1: 2}.keys().isdisjoint(Sized([1])), {1: 2}.keys().isdisjoint({3, 4}))
