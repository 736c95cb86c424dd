# The keywords of dict and of update are stored after the positional source.
# language: Built-in Functions, dict
table = dict({"a": 1, "b": 2}, a=3, self=4)
table.update([("c", 5)], c=6)
print(table)
