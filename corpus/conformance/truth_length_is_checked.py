# A __len__ that is used for truth is checked as len() checks it.
# cpython
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class ByLen:
    def __init__(self, out):
        self.out = out
    def __len__(self):
        return self.out
try1(bool, ByLen(True))
try1(bool, ByLen(-1))
try1(bool, ByLen(0.0))
try1(bool, ByLen(9223372036854775808))
