# A reversed iterator that __getitem__ has exhausted stays exhausted.
class Letters:
    exhausts = True
    def __len__(self):
        return 2
    def __getitem__(self, index):
        if self.exhausts:
            self.exhausts = False
            list(cursor)
        return index
cursor = reversed(Letters())
next(cursor)
next(cursor, None)
print("done")
