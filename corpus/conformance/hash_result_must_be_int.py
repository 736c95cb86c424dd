# __hash__ must return an int.
# language: Data model, Basic customization
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Gives:
    def __init__(self, out):
        self.out = out
    def __hash__(self):
        return self.out
class Indexable:
    def __index__(self):
        return 4
try1(hash, Gives(1.0))
try1(hash, Gives(Indexable()))
try1(set, [Gives(None)])
