# A subclass of str on the right of % gets its __rmod__ called first, and other objects do not.
# language: Data model, Emulating numeric types
class Text(str):
    def __rmod__(self, other):
        return "rmod"
class Other:
    def __rmod__(self, other):
        return "rmod"
    def __str__(self):
        return "other"
print("%s" % Text("a"), "%s" % Other())
