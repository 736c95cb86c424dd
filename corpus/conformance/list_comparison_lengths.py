# Lists of different lengths are unequal unasked, while tuples compare their common items first.
# cpython
class Loud:
    def __eq__(self, other):
        print("eq")
        return False
    def __lt__(self, other):
        return "less"
print([Loud()] == [Loud(), 1], [Loud()] != [Loud(), 1])
print((Loud(),) == (Loud(), 1))
print([1, Loud()] < [1, Loud()], (Loud(),) < (Loud(),), [1] <= [1], [1, 2] > [1], [] == ())
