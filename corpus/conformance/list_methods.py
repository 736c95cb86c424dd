# The ordinary methods of list change it in place, fitting positions to its length.
# language: Built-in Types, Mutable Sequence Types
items = [1, 2, 3]
items.insert(-9, 0)
items.insert(9, 4)
items.insert(-1, 9)
print(items, items.pop(), items.pop(0), items.pop(-2), items)
items.extend(items)
items.remove(2)
items.reverse()
print(items, items.count(1), items.index(1), items.index(1, -2), items.index(9, -99, 99))
copy = items.copy()
items.clear()
print(items, copy, "a" in copy, 9 in copy)
