# A float remainder takes the divisor's sign and agrees with floor division.
# language: Expressions, Binary arithmetic operations
for a, b in (5.5, 2), (-5.5, 2), (5.5, -2), (-4.0, 2), (4.0, -2), (0.0, -1):
    print(a // b, a % b, divmod(a, b))
