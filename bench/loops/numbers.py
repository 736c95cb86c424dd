class Vector:
    def __init__(self, x, y):
        self.x = x
        self.y = y
    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)
    def __rmul__(self, factor):
        return Vector(factor * self.x, factor * self.y)
def work():
    total, step, state = Vector(0, 0.0), Vector(1, 0.5), 1
    for i in range(600000):
        state = (state * 48271 + i) % 2147483647
        total += (state & 7) * step
    return total.x, total.y, state
print(work())
