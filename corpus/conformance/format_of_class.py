# format() of a class is its repr.
# cpython
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, e)
class Plain:
    def __str__(self):
        return "plain"
try2(format, Plain, "")
