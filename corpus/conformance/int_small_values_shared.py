# Ints from -5 to 256 are shared however they were made, and no others are.
# cpython
big = 0x10000000000000000
for n in [-6, -5, 0, 256, 257]:
    print(n, n + big - big is n, int(str(n)) is n, int(float(n)) is n, n.__getnewargs__()[0] is n)
