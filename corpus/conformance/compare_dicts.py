# Dicts are equal if their pairs are, and have no order.
# language: Expressions, Value comparisons
d = {1: "a", 2: "b"}
print(d == {2: "b", 1.0: "a"}, d != {1: "a"}, d == [1, 2])
try:
    d <= d
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
