# A chained comparison gives the first false result or the last one, unconverted.
# language: Expressions, Comparisons
class Echo:
    def __lt__(self, other):
        return other
print(Echo() < [] < 1, 1 < 2 != 3)
print(Echo() < Echo() < "last")
