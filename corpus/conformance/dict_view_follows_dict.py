# A view shows later changes, and its mapping is a read-only proxy of the dict.
# language: Built-in Types, Dictionary view objects
table = {}
views = [table.keys(), table.values(), table.items()]
table[1] = 2
for view in views:
    print(list(view), len(view), view.mapping[1], hasattr(view.mapping, "__setitem__"))
