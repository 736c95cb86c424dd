# An exhausted list iterator lets its list go, unless it is a reverse one that ran off the front.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
forward = iter([Noisy("forward")])
backward = [Noisy("backward")].__reversed__()
print(len(list(forward)), len(list(backward)))
del backward
print("end")
