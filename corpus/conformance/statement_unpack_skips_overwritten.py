# Unpacking drops a value whose local is the next target too, also at the end of a nested target.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
def nested():
    b = Noisy("old")
    (a, b), b = (0, Noisy("first")), Noisy("second")
    print("assigned")
nested()
