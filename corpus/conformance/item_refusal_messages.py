# A subscript that an object cannot serve says why.
# cpython
def fetch(seq, key):
    try:
        print(repr(seq[key]))
    except Exception as e:
        print(type(e).__name__, e)
class At:
    def __init__(self, out):
        self.out = out
    def __index__(self):
        return self.out
row = [10, 20, 30]
fetch(row, slice(None, None, 0))
fetch({1: "one"}, At)
fetch(set([1]), 0)
fetch(None, 0)
try:
    (1, 2)[0] = 5
except Exception as e:
    print(type(e).__name__, e)
