# A spec with no type is like g, but keeps a digit after the point and turns to an exponent sooner.
# language: string, Format Specification Mini-Language
def show(value, spec):
    try:
        print(spec, repr(format(value, spec)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
show(999999.5, "g")
show(0.00001234, "G")
show(100.0, "#g")
show(100.0, ".3")
show(100.0, ".4")
show(100.0, ".3g")
show(1e16, "#")
