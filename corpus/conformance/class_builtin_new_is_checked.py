# A built-in's `__new__` makes only subtypes whose layout it knows.
# cpython
class Items(list):
    def __new__(cls):
        return list.__new__(cls)
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: object.__new__())
attempt(lambda: object.__new__(1))
attempt(lambda: object.__new__(int))
attempt(lambda: object.__new__(Items))
attempt(lambda: int.__new__(bool))
attempt(lambda: int.__new__(Items))
attempt(lambda: object.__new__(type(iter(()))))
print(Items(), int.__new__.__qualname__, int.__new__.__self__)
