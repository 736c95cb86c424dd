# A look-up finishes on the MRO that it started with, though a key's `__eq__` changes the bases.
# cpython
armed = []
class Key:
    def __hash__(self):
        return hash("wanted")
    def __eq__(self, other):
        if armed:
            armed.pop().__bases__ = (Second,)
        return False
class First:
    wanted = "first"
class Second:
    wanted = "second"
made = type("A", (First,), {Key(): 1})
armed.append(made)
print(made.wanted, made.wanted)
