# __reversed__ of a dict and of its views gives the newest entry first.
# cpython
table = {"a": 1, "b": 2, 3: 3}
table["a"] = 4
del table["b"]
table["b"] = 5
print(table, list(table.__reversed__()))
print(list(table.values().__reversed__()), list(table.items().__reversed__()))
