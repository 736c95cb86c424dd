# classmethod binds any callable, and does not call the __get__ of what it wraps.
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
print(d.size("abc"), d.kind(), type(d.wrapped).__name__)
