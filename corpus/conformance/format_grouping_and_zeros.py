# Zeros of padding are grouped like digits.
# language: string, Format Specification Mini-Language
for spec in ["08,", "09,", "0=+9_", "x=9,", "<09,", "#012_X", "#_b"]:
    for value in [0, 1234, -0x10000000000000000]:
        print(spec, format(value, spec))
for value in [1234.56789, 1e22, float("-inf")]:
    print(format(value, "012,"))
