# repr, str and ascii pass a result of a str subclass through, unless they must make a new one.
# cpython
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
class Text(str):
    pass
class Echo:
    def __init__(self, out):
        self.out = out
    def __repr__(self):
        return self.out
    def __bytes__(self):
        return self.out
try1(ascii, Echo(b"raw"))
print(type(repr(Echo(Text("t")))).__name__, type(str(Echo(Text("t")))).__name__)
print(type(ascii(Echo(Text("t")))).__name__, type(ascii(Echo(Text("\xe9")))).__name__)
print(type(str(Text("t"))).__name__, type(repr([Echo(Text("t"))])).__name__)
