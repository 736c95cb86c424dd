# A __len__ result must fit a machine word.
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
try1(len, Gives(9223372036854775807))
try1(len, Gives(9223372036854775808))
try1(len, Gives(-99999999999999999999))
