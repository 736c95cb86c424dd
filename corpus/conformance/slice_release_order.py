# A slice releases its step first.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
bounds = slice(Noisy("start"), Noisy("stop"), Noisy("step"))
print(bounds <= bounds)
del bounds
