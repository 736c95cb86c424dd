# A function that is stored on an instance, or is bound already, is not bound again.
# language: Data model, Instance methods
def whoami(first):
    return first
class Tool:
    plain = whoami
class Drill(Tool):
    pass
d = Drill()
Tool.rebound = whoami.__get__("original self")
d.own = whoami
print(d.rebound(), d.own(3))
