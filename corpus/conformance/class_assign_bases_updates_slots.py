# New bases change the special methods of the class and of its subclasses.
# cpython
class Sized:
    def __len__(self):
        return 0
class Called:
    def __call__(self):
        return "called"
class A(Sized):
    pass
class Leaf(A):
    pass
leaf = Leaf()
print(bool(leaf), callable(leaf))
A.__bases__ = (Called,)
print(bool(leaf), leaf(), Sized.__subclasses__(), Called.__subclasses__())
