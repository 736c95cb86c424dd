# Assigning or deleting __dict__ leaves the old one with the old attributes.
# cpython
class Mortal:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Holder:
    pass
holder = Holder()
holder.a = Mortal("inline")
holder.__dict__ = {"b": 1}
print(holder.b, hasattr(holder, "a"))
holder = Holder()
holder.a = 2
old = holder.__dict__
del holder.__dict__
holder.c = 3
print(old, holder.__dict__)
