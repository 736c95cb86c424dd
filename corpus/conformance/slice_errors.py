# A slice names a bad argument, a zero step and a bound that is no index.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Index:
    def __init__(self, name):
        self.name = name
    def __index__(self):
        print(self.name)
        return 1
bounds = slice(Index("start"), Index("stop"), Index("step"))
attempt(lambda: slice())
attempt(lambda: slice(1, 2, 3, 4))
attempt(lambda: [][::0])
attempt(lambda: slice(1, 2, 0).indices(1))
attempt(lambda: slice("a", 2).indices(1))
attempt(lambda: slice(1).indices(-1))
attempt(lambda: slice(1).indices(None))
attempt(lambda: setattr(bounds, "start", 1))
print([1, 2, 3][::-100000000000000000000], (1, 2, 3)[-100000000000000000000:100000000000000000000])
