# Views of keys and items compare as sets do.
# language: Built-in Types, Dictionary view objects
small = set([1, 2])
large = frozenset([1, 2, 3])
d = {1: "a", 2: "b"}
print(d.keys() == small, small == d.keys(), d.keys() < large, large > d.keys())
print(d.keys() == [1, 2], d.items() >= set([(1, "a")]), d.keys() == d.items())
print({1: []}.items() == {1: []}.items(), (1, "a") in d.items(), [1, "a"] in d.items())
