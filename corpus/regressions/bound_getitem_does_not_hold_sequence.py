# Once __getitem__ is bound, nothing keeps alive a sequence that its iterator has let go of.
class Sequence:
    def __del__(self):
        print("del")
def exhaust(self):
    Sequence.__getitem__ = ().__getitem__
    list(iterator)
    print("exhausted")
    return lambda index: print("called")
Sequence.__getitem__ = property(exhaust)
iterator = iter(Sequence())
next(iterator)
