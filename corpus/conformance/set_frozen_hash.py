# A frozenset's hash ignores order and removed keys.
# cpython
class Sub(frozenset):
    pass
frozen = frozenset([1, 2, 3])
print(hash(frozen), hash(frozenset()), hash(Sub([3, 2, 1])), hash(frozenset([1, 2, 3, 4]).difference([4])))
