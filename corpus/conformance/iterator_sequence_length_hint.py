# The iterator over __getitem__ takes its hint from __len__, and declines without one.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Bare:
    def __getitem__(self, index):
        return [1, 2][index]
class Sized(Bare):
    def __len__(self):
        return size
print(iter(Bare()).__length_hint__())
cursor = iter(Sized())
next(cursor)
for size in (5, 0, -1):
    attempt(cursor.__length_hint__)
print(next(cursor), next(cursor, "end"), cursor.__length_hint__())
