# Option # puts the base's prefix before the digits and any zeros of padding.
# language: string, Format Specification Mini-Language
def show(value, spec):
    print(spec, repr(format(value, spec)))
show(255, "#X")
show(-255, "#010x")
show(5, "#b")
show(0, "#o")
