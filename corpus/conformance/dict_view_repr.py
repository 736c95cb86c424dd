# A view that holds itself shows dots.
# cpython
table = {}
table[1] = table.values()
print(table, table.values(), table.items(), table.keys())
