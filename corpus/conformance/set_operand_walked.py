# The operand that a set's difference walks depends on the two sizes.
# cpython
class Key:
    def __init__(self, name, code):
        self.name = name
        self.code = code
    def __hash__(self):
        print("hash", self.name)
        return self.code
    def __eq__(self, other):
        print("eq", self.name, other)
        return isinstance(other, Key) and self.name == other.name
    def __repr__(self):
        return self.name
left = {Key("a", 1), Key("b", 1)}
right = {Key("a", 1)}
print(left.difference(right), left.symmetric_difference(right), left.isdisjoint(right))
left.update([20, 21, 22, 23, 24, 25, 26])
print(left.difference(right), right.issubset(list(left)))
