# An exact frozenset stands for its own copy.
# cpython
class Sub(frozenset):
    pass
frozen = frozenset([1, 2, 3])
print(frozenset(frozen) is frozen, frozen.copy() is frozen, Sub(frozen) is frozen, frozen.union() is frozen)
