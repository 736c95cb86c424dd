# A key of a str subclass is compared with the stored strs by its own __eq__.
# cpython
class Name(str):
    def __hash__(self):
        return str.__hash__(self)
    def __eq__(self, other):
        print("eq", other)
        return str.__eq__(self, other)
table = {"a": 1, "b": 2}
table[Name("a")] = 3
print(table, type(list(table)[0]).__name__)
