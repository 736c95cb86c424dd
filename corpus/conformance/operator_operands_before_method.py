# Both operands are evaluated, left first, before any method is looked up.
# language: Expressions, Evaluation order
class Late:
    pass
def left():
    print("left")
    return Late()
def right():
    print("right")
    Late.__add__ = lambda self, other: "added meanwhile"
print(left() + right())
