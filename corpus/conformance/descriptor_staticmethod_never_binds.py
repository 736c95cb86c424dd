# A static method gives back its function unbound.
# language: Data model, Static method objects
def whoami(first):
    return first
class Tool:
    plain = whoami
    unbound = staticmethod(whoami)
class Drill(Tool):
    pass
d = Drill()
print(d.unbound(1), Drill.unbound(2), d.unbound is whoami)
