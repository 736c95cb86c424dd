# Bitwise operators treat a negative int as having endless leading ones.
# language: Expressions, Binary bitwise operations
print(-1 & 2**70, -(2**64) | 5, -3 ^ 2**65, ~2**64, -(2**63) & -(2**63) - 1)
