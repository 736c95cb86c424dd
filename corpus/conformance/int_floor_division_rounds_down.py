# Floor division rounds towards minus infinity, and the remainder takes the divisor's sign.
# language: Expressions, Binary arithmetic operations
for a in 7, -7, 2**70 + 1, -(2**63):
    for b in 2, -2, -1, 2**65:
        print(a // b, a % b, divmod(a, b))
