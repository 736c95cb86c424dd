# The __format__ that object provides takes only an empty spec.
# language: Data model, Basic customization
def try2(f, a, b):
    try:
        print(repr(f(a, b)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
class Plain:
    def __str__(self):
        return "plain"
p = Plain()
p.__format__ = repr
try2(format, p, "")
try2(format, p, "s")
try2(format, None, "5")
try2(format, [1, "a"], "")
try2(format, b"x", ">3")
try2(object.__format__, p, None)
