# The named operations of a set take any iterables.
# language: Built-in Types, Set Types
class Sub(frozenset):
    pass
left = Sub([1, 2, 3])
print(left.union([4], [5]) == {1, 2, 3, 4, 5}, left.intersection([1, 2], [2]) == {2})
print(left.difference([1], {2: 0}) == {3}, left.symmetric_difference([3, 4]) == {1, 2, 4})
print(left.issubset([1, 2, 3, 4]), left.issuperset([1]), left.isdisjoint([4]))
