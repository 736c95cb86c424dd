# Decimal digits are grouped in threes and those of other bases in fours.
# language: string, Format Specification Mini-Language
def show(value, spec):
    print(spec, repr(format(value, spec)))
show(1234567, ",")
show(1234, "08,")
show(-1234, "08,")
show(1234, "0>8,")
show(1234, "*=8,")
show(1023, "#_b")
show(48879, "#012_x")
show(1234567, "n")
show(-340282366920938463463374607431768211456, "_d")
show(340282366920938463463374607431768211455, "#_o")
