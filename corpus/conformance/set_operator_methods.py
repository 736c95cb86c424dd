# The operator methods of a set take only sets, and give the left operand's base type.
# cpython
class Sub(frozenset):
    pass
left = Sub([1, 2, 3])
print(type(left.__and__({1})).__name__, type(left.__rsub__({1})).__name__, type(left.copy()).__name__)
values = {1, 2, 3}
values.__ior__({4}).__isub__({1}).__ixor__({2, 5}).__iand__({3, 5, 6})
print(values == {3, 5}, values.__ior__([1]))
print(left.__or__([4]))
