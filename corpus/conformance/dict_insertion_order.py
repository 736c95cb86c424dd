# A dict keeps its keys in the order in which they were added, whatever values replace theirs.
# language: Built-in Types, Mapping Types
table = {"a": 1, "b": 2, 3: 3}
table["a"] = 4
del table["b"]
table["b"] = 5
print(table, table.popitem())
