# An __init__ that returns anything but None is a TypeError.
# language: Data model, Basic customization
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Talker:
    def __init__(self, out):
        return out
try1(Talker, 0)
