# Setting __contains__ to None forbids `in`, with no fallback to iteration.
# language: 3.3 Special method names
class Closed:
    __contains__ = None
    def __iter__(self):
        print("iterated")
        return iter([1])
try:
    print(1 in Closed())
except TypeError as error:
    print(error)
