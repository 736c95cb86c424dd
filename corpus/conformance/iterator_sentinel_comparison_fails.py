# iter's sentinel is the left operand of the comparison, whose error reaches the caller.
# cpython
class Sentinel:
    def __eq__(self, other):
        print("sentinel asked about", other)
        raise ValueError("no answer")
try:
    next(iter(int, Sentinel()))
except ValueError as error:
    print(error)
