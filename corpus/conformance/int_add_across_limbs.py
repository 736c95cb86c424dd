# Sums and differences are exact across the 64-bit and limb boundaries.
# language: Data model, numbers.Integral
values = [0, 1, -1, 0x7FFFFFFFFFFFFFFF, -0x8000000000000000, 0x8000000000000000, -0x8000000000000001,
          0xFFFFFFFFFFFFFFFF, 0x10000000000000000, -0x10000000000000000, 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF]
for a in values:
    print(0 - a, bool(a))
    for b in values:
        print(a + b, a - b, a < b, a == b, a + b - b == a)
