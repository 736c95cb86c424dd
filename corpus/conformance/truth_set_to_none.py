# Setting __bool__ or __len__ to None makes a truth test a TypeError.
# language: Data model, Special method names
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class ByLen:
    def __init__(self, out):
        self.out = out
    def __len__(self):
        return self.out
class NoBool(ByLen):
    __bool__ = None
class NoLen:
    __len__ = None
try1(bool, NoBool(1))
try1(bool, NoLen())
