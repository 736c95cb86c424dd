# Setting __format__ to None makes format() a TypeError.
# language: Data model, Special method names
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Plain:
    def __str__(self):
        return "plain"
p = Plain()
Plain.__format__ = None
try2(format, p, "")
