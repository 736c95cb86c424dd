# An int is aligned in its field with the fill and the sign that the spec asks for.
# language: string, Format Specification Mini-Language
def show(value, spec):
    print(spec, repr(format(value, spec)))
show(42, "6")
show(42, "*^7")
show(-42, "=8")
show(42, " d")
show(-42, "x<+6")
show(7, "<04")
show(8364, "^3c")
