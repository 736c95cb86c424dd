# The operator methods of list make a new list, or change it in place and return it.
# cpython
items = [1, 2, 3]
items.insert(-9, 0)
items.insert(9, 4)
items.insert(-1, 9)
items.extend(items)
items.remove(2)
items.reverse()
copy = items.copy()
items.clear()
print(items, copy, copy.__add__([5]), copy.__mul__(2), copy.__rmul__(0), list(copy.__reversed__()))
print(copy.__iadd__((7,)) is copy, copy.__imul__(2), copy.__imul__(1), copy.__imul__(0))
copy.__init__("ab")
print(copy, copy.__getitem__(-1), "a" in copy, "c" in copy)
