# A view's mapping is a read-only proxy of its dict.
# language: Built-in Types, Dictionary view objects
table = {}
views = [table.keys(), table.values(), table.items()]
table[1] = 2
for view in views:
    print(view.mapping[1], hasattr(view.mapping, "__setitem__"))
