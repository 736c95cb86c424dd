# Each float type has its own rule for exponents, points and trailing zeros.
# language: string, Format Specification Mini-Language
for spec in ["#", ".0", ".3", "#.3", ".20", "g", "#G", ".0g", "n", ".0e", "#.0E", ".0f", "#.0f", "F", ".0%"]:
    for value in [-0.0, -0.04, 0.00001, 2.5, 123.0, 999999.5, 1e16, float("inf"), float("nan")]:
        print(spec, format(value, spec))
for value in [-0.0, -0.04]:
    print(format(value, "+.1f"))
print(format(5e-324, ".1100f"), format(0.1, ".1100e"), format(1e308, ".1100g"))
