# A fraction is grouped from the point.
# language: string, Format Specification Mini-Language
def show(value, spec):
    try:
        print(spec, repr(format(value, spec)))
    except Exception as e:
        print(type(e).__name__, "##", repr(str(e)))
show(1234.56789, "_.5_f")
show(1234.56789, ".,")
show(1234.56789, "016,.7,e")
for spec in ["020,.7_f", ".7,e", "._%", "._", "010,.4_f"]:
    for value in [0, 1234, -0x10000000000000000, 1234.56789, 1e22, float("-inf")]:
        show(value, spec)
