# Setting __contains__ to None forbids `in`, with no fallback to iteration.
# language: Data model, Special method names
class Closed:
    __contains__ = None
    def __iter__(self):
        print("iterated")
        return iter([1])
try:
    print(1 in Closed())
except TypeError as error:
    print(type(error).__name__, "##", repr(str(error)))
