# A class with only __setitem__ refuses deletion with an AttributeError and reading with a TypeError.
# cpython
class OnlySet:
    def __setitem__(self, key, value):
        pass
try:
    del OnlySet()[0]
except Exception as e:
    print(type(e).__name__, e)
try:
    OnlySet()[0]
except Exception as e:
    print(type(e).__name__, e)
