# A view of keys has the tests of a set.
# language: Built-in Types, Dictionary view objects
keys = {1: 0, 2: 0, 3: 0}.keys()
print(keys.isdisjoint([4]), keys.isdisjoint({1, 5, 6, 7}), keys.isdisjoint(keys))
print(keys > {1}, keys <= {1, 2, 3}, keys != {1, 2, 4}, keys == [1, 2, 3])
