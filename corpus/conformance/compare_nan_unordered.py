# A NaN is unordered against every number.
# language: Expressions, Value comparisons
def order(a, b):
    print(a < b, a <= b, a == b, a != b, a >= b, a > b)
order(float("nan"), 18446744073709551616)
order(float("nan"), float("nan"))
