# __or__ and __ror__ of a dict take only a dict, while __ior__ takes pairs too.
# cpython
class Mapping:
    def keys(self):
        return ("x", "y")
    def __getitem__(self, key):
        return [key]
table = dict(Mapping())
table.update([("x", 1), "ab", [2, 3]])
table.update({2: 4})
table.update()
print(table, table.__or__({"x": 0}), table.__ror__({"x": 0}), table.__or__([]))
print(table.__ior__([(5, 6)]) is table, table)
