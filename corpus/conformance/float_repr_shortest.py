# A float's repr has the fewest digits that read back, with an exponent outside 1e-4 to 1e16.
# cpython
for x in [0.0, -0.0, 0.1, 100.0, 0.0001, 0.00001, 9999999999999998.0, 1e16, 1.5e300, 5e-324, 1e23, 123456.789]:
    print(x, float(repr(x)) == x)
