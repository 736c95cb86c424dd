# fromkeys reuses the hashes of an exact dict or set.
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
source = {Key("a", 1): 0}
print(dict.fromkeys(source), dict.fromkeys(set(source), 1), dict.fromkeys(list(source)))
