# A float's integral part is grouped, along with any zeros that pad it.
# language: string, Format Specification Mini-Language
def show(value, spec):
    try:
        print(spec, repr(format(value, spec)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
show(1e23, ",.0f")
show(-1234.5, "012,.2f")
