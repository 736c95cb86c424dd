# A slice converts its step, then its start, then its stop.
# cpython
class Index:
    def __init__(self, name):
        self.name = name
    def __index__(self):
        print(self.name)
        return 1
bounds = slice(Index("start"), Index("stop"), Index("step"))
print([1, 2][bounds], bounds.indices(Index("length")), range(5)[bounds])
