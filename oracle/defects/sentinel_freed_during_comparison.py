# A sentinel whose __eq__ exhausts its own iterator stays alive until the comparison is over.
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
cursor = iter(Result, Sentinel())
print(type(next(cursor)).__name__)
