# A sentinel that exhausts its own iterator is safe while something else holds it.
entered = []
class Sentinel:
    def __eq__(self, other):
        if entered:
            return True
        entered.append(1)
        next(cursor, None)
        return NotImplemented
class Result:
    def __eq__(self, other):
        return type(other).__name__ != "Sentinel"
sentinel = Sentinel()
cursor = iter(Result, sentinel)
print(type(next(cursor)).__name__)
