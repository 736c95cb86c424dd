# The attribute whose name the key equals is still there.
class Key:
    def __eq__(self, other):
        return True
    def __hash__(self):
        return hash("x")
class Holder:
    pass
holder = Holder()
holder.x = None
print(holder.__dict__.setdefault(Key(), 1), len(holder.__dict__))
