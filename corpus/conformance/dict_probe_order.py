# Colliding keys are compared in the order of the probe sequence, which reuses removed slots and changes on growth.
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
table = {}
keys = []
for name in "abcd":
    keys.append(Key(name, 1))
    table[keys[-1]] = 0
del table[keys[0]]
table[Key("e", 1)] = 0
print(Key("z", 1) in table)
table[7] = 0
print(Key("z", 1) in table)
