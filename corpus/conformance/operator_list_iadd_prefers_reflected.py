# On += an exact list gives way to __radd__, and a subclass of list extends itself.
# cpython
class Tail:
    def __radd__(self, other):
        return "radd"
    def __iter__(self):
        return iter([2])
class Items(list):
    pass
exact, derived = [1], Items([1])
exact += Tail()
derived += Tail()
print(exact, derived)
