# The operator methods of a view of keys or items take any iterable.
# cpython
keys = {1: 0, 2: 0, 3: 0}.keys()
print(keys.__and__([2, 5]) == {2}, keys.__or__([5]) == {1, 2, 3, 5}, keys.__sub__([1]) == {2, 3})
print(keys.__rsub__([1, 7]) == {7}, keys.__xor__([3, 4]) == {1, 2, 4}, keys.__rand__({1, 2, 8, 9}) == {1, 2})
items = {1: [], 2: 3}.items()
print(items.__xor__({1: [], 2: 4}.items()) == {(2, 3), (2, 4)}, (1, []) in items, [1, []] in items)
