# A parameter that is given by position and by keyword raises TypeError.
# language: Expressions, Calls
def place(x, y=0):
    return x
try:
    print(place(1, x=2))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
