# An __eq__ that fails to bind counts as declining, and such a __hash__ as absent.
# cpython
class Supplies:
    def __init__(self, target):
        self.target = target
    def __get__(self, obj, owner):
        print("bind", type(obj).__name__, owner.__name__)
        if self.target is None:
            raise AttributeError("nothing to bind")
        return self.target
class Shell:
    __eq__ = Supplies(None)
    __hash__ = Supplies(None)
class Sub(Shell):
    pass
s = Sub()
try:
    print(s == 1)
except Exception as e:
    print(type(e).__name__, e)
try:
    hash(s)
except Exception as e:
    print(type(e).__name__, e)
Sub.__bool__ = Supplies(bool)
print(bool(s))
