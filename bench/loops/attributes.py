class Point:
    scale = 1
    def __init__(self):
        self.x = 0
    def step(self, by):
        self.x += by
    @property
    def twice(self):
        return self.x + self.x
def work():
    point = Point()
    for i in range(3000000):
        point.step(point.scale)
        last = point.twice
    return last
print(work())
