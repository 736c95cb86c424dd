# sum adds the items to its start, which is 0 unless given, and leaves the start unchanged.
# language: Built-in Functions, sum
class Term:
    def __radd__(self, other):
        return ["radd", other]
start = []
print(sum([Term()]), sum([[1], [2]], start=start), start)
try:
    print(sum(["a"], ""))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
