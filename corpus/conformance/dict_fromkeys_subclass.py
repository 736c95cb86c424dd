# fromkeys makes its result by calling the class, and stores through __setitem__.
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
class Logged(dict):
    def __setitem__(self, key, value):
        print("set", key, value)
class Other(dict):
    def __new__(cls):
        return [0, 0]
source = {Key("a", 1): 0}
print(Logged.fromkeys(source, 2), Other.fromkeys([1], 5))
