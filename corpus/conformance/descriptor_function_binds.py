# A function that is read through an instance is bound to it.
# language: Data model, Instance methods
def whoami(first):
    return first
class Tool:
    plain = whoami
class Drill(Tool):
    pass
d = Drill()
m = d.plain
print(m() is d, m.__self__ is d, m.__func__ is whoami, Drill.plain is whoami)
