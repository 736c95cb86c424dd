# An int to a negative power is a float, and zero to a negative power raises ZeroDivisionError.
# language: Expressions, The power operator
print(2**-2, (-2) ** -1, 0**0)
try:
    print(0 ** -1)
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
