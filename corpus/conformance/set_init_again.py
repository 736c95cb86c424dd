# __init__ empties a set before it reads its argument, and does nothing to a frozenset.
# cpython
values = {1, 2}
values.__init__(values)
print(values)
values.__init__([3])
frozen = frozenset([1])
frozen.__init__([2])
print(values, frozen)
