# A built-in's __new__ says why it refuses its first argument.
# cpython
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, e)
class Pair(tuple):
    def __new__(cls, item):
        return tuple.__new__(cls, [item, item])
try1(object.__new__, Pair)
try1(list.__new__, Pair)
try1(object.__new__, 3)
try2(type, "Two", ())
