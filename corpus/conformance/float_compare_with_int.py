# A float compares with an int of any size by exact value.
# language: Expressions, Value comparisons
for x in [0.5, -0.5, -0.0, 9223372036854775808.0, -9223372036854775808.0, 1e30, float("-inf"), float("nan")]:
    for n in [0, -1, 0x7FFFFFFFFFFFFFFF, 0x8000000000000000, -0x8000000000000000, -0x8000000000000001, 0.5]:
        print(x < n, x <= n, x == n, x != n, n < x)
print(1.0 == "a", 1 < 2.0)
