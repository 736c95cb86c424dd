# A __len__ that needs another argument fails as any call would.
# cpython
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class Extra:
    def __len__(self, unit):
        return 1
try1(len, Extra())
