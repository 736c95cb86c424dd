# The set operators of a keys view take any iterable, on either side.
# cpython
keys = {1: 0, 2: 0}.keys()
print(sorted(keys & [2, 3]), sorted([2, 3] - keys), sorted(keys ^ (1, 5)), sorted([7] | keys))
