# dir() makes a new list each time, with no duplicates.
# cpython
class Root:
    zeta = 1
    Alpha = 2
class Left(Root):
    zeta = 3
    _under = 4
class Right(Root):
    def method(self):
        pass
class Leaf(Left, Right):
    __private = 5
x = Leaf()
x.zeta = 6
x.beta = 7
print(dir(x).count("__init__"), "__dict__" in dir(x), "__dict__" in dir(object()))
dir(x).clear()
del x.beta
del x.zeta
del Right.method
Root.added = 9
print("beta" in dir(x), "zeta" in dir(x), "method" in dir(x), "added" in dir(x), dir(x) is dir(x))
