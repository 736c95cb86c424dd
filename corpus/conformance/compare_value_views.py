# Views of values compare by identity.
# cpython
d = {1: "a", 2: "b"}
values = d.values()
print(values == values, d.values() == d.values())
