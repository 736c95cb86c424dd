# get, pop and setdefault fall back on their default only for a missing key.
# language: Built-in Types, Mapping Types
table = {"a": 1, "b": 2, 3: 3}
print(table.setdefault("c"), table.setdefault("a", 9), table.pop(3), table.get(3, "gone"), table.pop(3, 0))
print(table == {"a": 1, "b": 2, "c": None})
