# Setting __repr__ to None makes repr() a TypeError.
# language: Data model, Special method names
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Mute:
    __repr__ = None
try1(repr, Mute())
