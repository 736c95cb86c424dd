# The finalizer of a replaced attribute may replace the dict, which dies at once.
# cpython
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Swapper:
    def __del__(self):
        holder.__dict__ = {}
        print("swapped")
class Holder:
    pass
holder = Holder()
holder.__dict__ = {"a": Swapper(), "b": Mortal("b")}
holder.a = 1
print(holder.__dict__)
