# An iterator goes on by position when a key that is not a str rebuilds a table of strs.
# cpython
class Name(str):
    def __hash__(self):
        return str.__hash__(self)
    def __eq__(self, other):
        print("eq", other)
        return str.__eq__(self, other)
table = {"a": 1, "b": 2}
table[Name("a")] = 3
walker = iter(table)
del table["a"]
table[Name("c")] = 4
print(list(walker), table["c"])
