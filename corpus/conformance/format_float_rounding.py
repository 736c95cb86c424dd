# A float is rounded from its exact binary value, with ties to even.
# language: string, Format Specification Mini-Language
def show(value, spec):
    try:
        print(spec, repr(format(value, spec)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
show(2.5, ".0f")
show(3.5, "#.0f")
show(2.675, ".2f")
show(0.1, ".25f")
show(0.0, ".0e")
show(5e-324, ".3E")
show(0.12345, "+.1%")
