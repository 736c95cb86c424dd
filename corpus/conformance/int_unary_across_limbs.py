# Negation, magnitude and hash are right across the 64-bit and limb boundaries.
# cpython
values = [0, 1, -1, 0x7FFFFFFFFFFFFFFF, -0x8000000000000000, 0x8000000000000000, -0x8000000000000001,
          0xFFFFFFFFFFFFFFFF, 0x10000000000000000, -0x10000000000000000, 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF]
for a in values:
    print(a.__neg__(), a.__abs__(), hash(a))
