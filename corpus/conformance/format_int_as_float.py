# A float's presentation type converts an int to a float first.
# language: string, Format Specification Mini-Language
def show(value, spec):
    print(spec, repr(format(value, spec)))
show(12, ".1%")
show(12345, ".2e")
show(9007199254740993, ".0f")
