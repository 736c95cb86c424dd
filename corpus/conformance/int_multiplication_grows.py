# Multiplication and powers go past the machine word without loss.
# language: Expressions, Binary arithmetic operations
print(2**62 * 2, -(2**63) * -1, 3**50, (10**20 + 1) * (10**20 - 1), (-1) ** (2**70 + 1))
