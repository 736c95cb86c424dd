# Without __reversed__, reversed counts down from __len__ with __getitem__.
# language: Built-in Functions, reversed
class Squares:
    def __len__(self):
        return 3
    def __getitem__(self, index):
        return index * index
print(list(reversed(Squares())), list(reversed("ab")), list(reversed((1, 2))))
