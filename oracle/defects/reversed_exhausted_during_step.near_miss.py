# If the step that was interrupted took the last item, nothing is left to read.
class Letters:
    exhausts = True
    def __len__(self):
        return 1
    def __getitem__(self, index):
        if self.exhausts:
            self.exhausts = False
            list(cursor)
        return index
cursor = reversed(Letters())
next(cursor)
next(cursor, None)
print("done")
