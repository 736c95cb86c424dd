# setdefault on an instance's __dict__ adds a key that is no str but equals a deleted attribute's name.
class Key:
    def __eq__(self, other):
        return True
    def __hash__(self):
        return hash("x")
class Holder:
    pass
holder = Holder()
holder.x = None
del holder.x
print(holder.__dict__.setdefault(Key(), 1), len(holder.__dict__))
