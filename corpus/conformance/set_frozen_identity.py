# An exact frozenset stands for its own copy, and its hash ignores order and removed keys.
# cpython
class Sub(frozenset):
    pass
frozen = frozenset([1, 2, 3])
print(frozenset(frozen) is frozen, frozen.copy() is frozen, Sub(frozen) is frozen, frozen.union() is frozen)
print(hash(frozen), hash(frozenset()), hash(Sub([3, 2, 1])), hash(frozenset([1, 2, 3, 4]).difference([4])))
