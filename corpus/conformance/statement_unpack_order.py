# Targets are assigned from left to right, after all the items have been taken.
# language: Simple statements, Assignment statements
items = [0, 0]
index = 0
index, items[index] = 1, 2
(a, b), c = "xy", index
print(items, a, b, c)
