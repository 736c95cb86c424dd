# The bitwise operators give a bool for two bools, and an int otherwise.
# language: Expressions, Binary bitwise operations
print(True & False, True | False, True ^ True, True & 1, True + True, -True)
