# A dict keeps insertion order; replacing a value keeps the place, and deleting then adding moves to the end.
# language: Built-in Types, Mapping Types
table = {"a": 1, "b": 2, 3: 3}
table["a"] = 4
del table["b"]
table["b"] = 5
print(table, list(table.__reversed__()))
print(list(table.values().__reversed__()), list(table.items().__reversed__()))
print(table.popitem(), table.setdefault("c"), table.setdefault("a", 9), table.pop(3), table.get(3, "gone"))
print(table)
