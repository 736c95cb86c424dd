# list() asks an iterator for its hint, but tuple() and dict() do not.
# cpython
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class Stream:
    def __iter__(self):
        return self
    def __next__(self):
        raise StopIteration
    def __length_hint__(self):
        print("hint")
        return 50
try1(list, Stream())
try1(tuple, Stream())
try1(dict, Stream())
