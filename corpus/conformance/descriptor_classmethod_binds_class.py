# A class method receives the class that it is reached through.
# language: Data model, Instance methods
def whoami(first):
    return first
class Tool:
    plain = whoami
    per_class = classmethod(whoami)
class Drill(Tool):
    pass
d = Drill()
print(d.per_class() is Drill, Tool.per_class() is Tool, Drill.per_class.__self__ is Drill)
