# A view shows later changes to its dict.
# language: Built-in Types, Dictionary view objects
table = {}
views = [table.keys(), table.values(), table.items()]
table[1] = 2
for view in views:
    print(list(view), len(view))
