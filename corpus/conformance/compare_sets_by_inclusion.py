# Sets are ordered by inclusion, and only against sets.
# language: Expressions, Value comparisons
small = set([1, 2])
large = frozenset([1, 2, 3])
other = set([2, 9])
print(small < large, large >= small, small < small, small <= small)
print(small < other, small > other, small == other, small == frozenset([2.0, True]))
try:
    small < [1, 2, 3]
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
