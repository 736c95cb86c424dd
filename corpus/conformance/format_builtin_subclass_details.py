# A built-in's __format__ converts a subclass through its hooks, gives an exact str and names it in errors.
# cpython
class Level(int):
    def __str__(self):
        return "level"
    def __float__(self):
        print("float called")
        return 0.5
class Ratio(float):
    def __repr__(self):
        return "ratio"
class Word(str):
    def __str__(self):
        return "word"
print(format(Level(7), ".2f"))
print(type(format(Word("raw"), "s")).__name__, type(format(Word("raw"), "5")).__name__)
print(int.__format__(Level(7), ""), int.__repr__(Level(7)), int.__str__(Level(7)))
try:
    format(Ratio(1.5), "x")
except Exception as e:
    print(type(e).__name__, e)
