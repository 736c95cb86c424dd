# A __len__ result goes through __index__ and comes back as a plain int.
# cpython
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class Gives:
    def __init__(self, out):
        self.out = out
    def __len__(self):
        return self.out
class Index:
    def __init__(self, out):
        self.out = out
    def __index__(self):
        return self.out
class Count(int):
    def __index__(self):
        return 99
try1(len, Gives(Index(6)))
try1(len, Gives(Count(3)))
print(type(len(Gives(Count(3)))).__name__)
try1(len, Gives(Index(-2)))
try1(len, Gives(Index("6")))
