# An index outside the sequence is an IndexError, however large it is.
# language: Built-in Types, Common Sequence Operations
def fetch(seq, key):
    try:
        print(repr(seq[key]))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class At:
    def __init__(self, out):
        self.out = out
    def __index__(self):
        return self.out
big = 99999999999999999999
row = [10, 20, 30]
fetch(row, 3)
fetch((1,), -2)
fetch("", 0)
fetch(b"", 0)
fetch(row, big)
fetch(row, At(big))
