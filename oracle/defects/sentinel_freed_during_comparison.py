# A sentinel whose __eq__ exhausts its own iterator stays alive until the comparison is over.
class Sentinel:
    entered = False
    def __eq__(self, other):
        if Sentinel.entered:
            return True
        Sentinel.entered = True
        next(cursor, None)
        return NotImplemented
class Result:
    def __eq__(self, other):
        print(type(other).__name__)
        return False
cursor = iter(Result, Sentinel())
print(type(next(cursor)).__name__)
