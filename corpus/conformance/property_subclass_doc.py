# A subclass keeps the docstring as an attribute, and fails without room for one only if it is the getter's.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
def read(self):
    "reads"
class Roomy(property):
    pass
class Tight(property):
    __slots__ = ()
print(Roomy(read).__dict__, Roomy().__dict__, type(Roomy().getter(read)).__name__)
attempt(lambda: Tight(None, None, None, "given").__doc__)
attempt(lambda: Tight(read))
