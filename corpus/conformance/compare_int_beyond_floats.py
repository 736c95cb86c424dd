# An int that is too large for any float still compares with one.
# language: Expressions, Value comparisons
def order(a, b):
    print(a < b, a <= b, a == b, a != b, a >= b, a > b)
inf = float("inf")
huge = int(1e308) + int(1e308)
order(huge, 1.7976931348623157e308)
order(huge, inf)
