# format() passes a spec and a result of a str subclass through as they are.
# cpython
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, e)
class Spec:
    def __format__(self, spec):
        print("spec", repr(spec), type(spec).__name__)
        return self.out
class Text(str):
    pass
s = Spec()
s.out = "done"
try2(format, s, Text("sub"))
try2(format, s, 5)
s.out = Text("kept")
print(type(format(s, "")).__name__)
