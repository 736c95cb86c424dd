# The repr of a float is the shortest that reads back.
# cpython
print(0.1, 100.0, -0.0, 1e15, 1e16, 0.0001, 0.00001, 1e22, 1e23)
print(5e-324, 2.2250738585072014e-308, 1.7976931348623157e308)
print(0.30000000000000004, 9007199254740993.0, 123456789012345678.0)
print(float("inf"), float("-inf"), float("nan"), float("-nan"))
