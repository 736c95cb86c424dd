# Copying a dense dict compares nothing, while a sparse one is filled key by key.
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
table = {Key("a", 1): 0, Key("b", 1): 0}
print(table.copy(), dict(table))
for number in range(20, 30):
    table[number] = 0
for number in range(20, 30):
    del table[number]
print(table.copy())
