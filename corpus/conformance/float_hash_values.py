# A float hashes to its value modulo 2**61 - 1.
# cpython
for x in [0.5, -0.1, 5e-324, 2.2250738585072014e-308, 1e300, float("inf"), float("-inf")]:
    print(hash(x))
