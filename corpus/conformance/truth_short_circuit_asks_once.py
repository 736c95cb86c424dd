# An operand that decides an inner and/or is not asked again by the next.
# cpython
class Loud:
    def __init__(self, value):
        self.value = value
    def __bool__(self):
        print("ask", self.value)
        return self.value
def combine(a, b, c):
    print("--")
    x = (a and b) or c
    x = (a or b) and c
    x = (a or (b and c)) and a
    x = not (a and b)
    x = (a and b if c else a or b) or c
    x = (a if b else c) and a
    x = a and b and c
    x = (a or b) or c
    x = [a and b] or c
    x = (a
         and b) or c
    if (a and b) or c:
        a and b
    assert a or b or 1
both = (Loud(True), Loud(False))
for a in both:
    for b in both:
        for c in both:
            combine(a, b, c)
