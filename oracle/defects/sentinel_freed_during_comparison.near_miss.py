# A sentinel that exhausts its own iterator is safe while something else holds it.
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
sentinel = Sentinel()
cursor = iter(Result, sentinel)
print(type(next(cursor)).__name__)
