# Two frozensets whose hashes are known and differ are unequal with no comparison of items.
# cpython
class Key:
    def __init__(self, number):
        self.number = number
    def __hash__(self):
        return self.number
    def __eq__(self, other):
        print("eq", self.number)
        return True
left = frozenset([Key(1), Key(2)])
right = frozenset([Key(1), Key(3)])
print(left == right)
print(hash(left) == hash(right))
print(left == right, left != right)
