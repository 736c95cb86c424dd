# The descriptors of built-in types check what they are applied to.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
class Slotted:
    __slots__ = ("x",)
fromkeys = dict.__dict__["fromkeys"]
print(dict.get, fromkeys, Slotted.x, type({}.keys()).mapping, Slotted.x.__doc__)
print(dict.get.__qualname__, Slotted.x.__objclass__.__name__, fromkeys(dict, [1]))
attempt(lambda: fromkeys())
attempt(lambda: fromkeys(1))
attempt(lambda: fromkeys(int))
attempt(lambda: fromkeys.__get__({})([2]))
attempt(lambda: dict.get.__get__(1))
attempt(lambda: Slotted.x.__get__(1))
attempt(lambda: Slotted.x.__get__(Slotted()))
attempt(lambda: Slotted.x.__delete__(Slotted()))
attempt(lambda: delattr({}.keys(), "mapping"))
