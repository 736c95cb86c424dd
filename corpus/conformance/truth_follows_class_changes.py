# A truth test follows later changes to the classes, and ignores the instance's own __bool__.
# language: Data model, Special method lookup
class Sized:
    def __len__(self):
        print("len")
        return 0
class Flag:
    def __bool__(self):
        print("bool")
        return True
class Both(Sized, Flag):
    pass
x = Both()
saved = Flag.__bool__
del Flag.__bool__
print(bool(x))
x.__bool__ = saved
print(not x)
del Sized.__len__
print(bool(x))
Sized.__bool__ = saved
print(not x)
