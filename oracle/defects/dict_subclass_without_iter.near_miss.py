# A subclass of list falls back on __getitem__ in the same way.
class Row(list):
    __iter__ = property()
print(next(iter(Row(["first"]))))
