# A method's instance takes the place of its function's first argument.
# language: Data model, Instance methods
def whoami(first):
    return first
class Tool:
    plain = whoami
class Drill(Tool):
    pass
d = Drill()
try:
    d.plain(1)
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
try:
    Drill.plain()
except Exception as e:
    print(type(e).__name__, "##", repr(str(e)))
