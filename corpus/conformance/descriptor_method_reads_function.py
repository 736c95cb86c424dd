# A method gives access to the attributes of its function.
# language: Data model, Instance methods
def whoami(first):
    return first
class Tool:
    plain = whoami
class Drill(Tool):
    pass
d = Drill()
m = d.plain
whoami.note = "shared"
print(m.note, m.__name__)
