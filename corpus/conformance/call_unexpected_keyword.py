# A keyword that names no parameter raises TypeError.
# language: Expressions, Calls
def place(x):
    return x
try:
    print(place(1, other=2))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
