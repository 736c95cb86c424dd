# An arity error has the name that CPython reads, though a dying argument renames the function.
class K0:
    def __del__(self): f0.__qualname__ = '\ud800'
def f0(self=None): ...
try:
    f0(None, K0())
except TypeError as error:
    print(ascii(error))
