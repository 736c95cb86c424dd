# update takes a mapping by its keys method and anything else as pairs.
# language: Built-in Types, Mapping Types
class Mapping:
    def keys(self):
        return ("x", "y")
    def __getitem__(self, key):
        return [key]
table = dict(Mapping())
table.update([("x", 1), "ab", [2, 3]])
table.update({2: 4})
table.update()
print(table == {"x": 1, "y": ["y"], "a": "b", 2: 4})
