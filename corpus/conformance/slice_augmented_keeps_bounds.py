# An augmented assignment keeps a slice's two bounds, and makes a slice of them for each access.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Box:
    def __getitem__(self, key):
        self.key = key if keep else None
        return 0
    def __setitem__(self, key, value):
        print(key is self.key, key == self.key)
keep = True
Box()[Noisy("start"):Noisy("stop")] += 1
keep = False
try:
    Box()[Noisy("start"):Noisy("stop")] += "text"
except TypeError:
    print("refused")
