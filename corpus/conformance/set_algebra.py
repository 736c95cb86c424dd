# The named operations take any iterable, the operators only sets, and the result has the left operand's base type.
# language: Built-in Types, Set Types
class Sub(frozenset):
    pass
left = Sub([1, 2, 3])
print(left.union([4], [5]) == {1, 2, 3, 4, 5}, left.intersection([1, 2], [2]) == {2})
print(left.difference([1], {2: 0}) == {3}, left.symmetric_difference([3, 4]) == {1, 2, 4})
print(left.issubset([1, 2, 3, 4]), left.issuperset([1]), left.isdisjoint([4]), left.__or__([4]))
print(type(left.__and__({1})).__name__, type(left.__rsub__({1})).__name__, type(left.copy()).__name__)
values = {1, 2, 3}
values.__ior__({4}).__isub__({1}).__ixor__({2, 5}).__iand__({3, 5, 6})
print(values == {3, 5}, values.__ior__([1]))
