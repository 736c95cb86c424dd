# Zeros of padding are grouped like digits, and a fraction is grouped from the point.
# language: Format Specification Mini-Language
for spec in ["08,", "09,", "0=+9_", "x=9,", "<09,", "#012_X", "#_b", "020,.7_f", ".7,e", "._%"]:
    for value in [0, 1234, -0x10000000000000000]:
        print(spec, format(value, spec))
for spec in ["012,", "._", "010,.4_f"]:
    for value in [1234.56789, 1e22, float("-inf")]:
        print(spec, format(value, spec))
