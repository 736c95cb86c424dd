# isinstance believes `__class__`, and both checks take anything with a tuple of `__bases__` for a class.
# cpython
class Fake:
    def __init__(self, bases):
        self.__bases__ = bases
class Claims:
    def __init__(self, cls):
        self.claimed = cls
    @property
    def __class__(self):
        return self.claimed
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
root = Fake(())
leaf = Fake((Fake((int,)), Fake((root,))))
print(issubclass(leaf, root), issubclass(root, leaf), issubclass(leaf, object), issubclass(int, root))
print(isinstance(Claims(leaf), root), isinstance(Claims(bool), int), isinstance(Claims(leaf), int))
attempt(lambda: isinstance(1, Fake([])))
attempt(lambda: issubclass(1, int))
attempt(lambda: issubclass(int, 1))
