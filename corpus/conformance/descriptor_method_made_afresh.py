# Each access makes a new method, equal to another of the same function and the identical object.
# cpython
def whoami(first):
    return first
class Tool:
    plain = whoami
    per_class = classmethod(whoami)
    unbound = staticmethod(whoami)
    size = len
    kind = classmethod(repr)
    wrapped = classmethod(property(whoami))
    def __eq__(self, other):
        return True
class Drill(Tool):
    pass
d = Drill()
m = d.plain
print(m is d.plain, m == d.plain, m == Drill().plain, hash(m) == hash(d.plain))
print(d.per_class == Drill.per_class, Tool.per_class == Drill.per_class)
