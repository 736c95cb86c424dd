# object refuses arguments that no overriding method consumes.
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
class Picker:
    def __new__(cls, out):
        return out
    def __init__(self, out):
        print("Picker init")
class Bare:
    pass
class Talker:
    def __init__(self, out):
        return out
try1(Bare, 1)
try2(object.__new__, Picker, 1)
try2(object.__init__, Talker(None), 1)
