# The finalizer of a replaced class attribute sees the new value and the new special method.
# cpython
class Old:
    def __call__(self):
        return 1
    def __del__(self):
        print(len(Leaf()), Leaf.__len__ is replacement)
def replacement(self):
    return 2
class Base:
    __len__ = Old()
class Leaf(Base):
    pass
print(len(Leaf()))
Base.__len__ = replacement
