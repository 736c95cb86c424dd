# isdisjoint asks a set for its length, even one of a subclass.
# cpython
class Sized(set):
    def __len__(self):
        raise KeyError("len")
print({1: 2}.keys().isdisjoint({3, 4}))
try:
    {1: 2}.keys().isdisjoint(Sized([1]))
except KeyError as error:
    print(error)
