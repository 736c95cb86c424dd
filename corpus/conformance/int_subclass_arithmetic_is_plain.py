# Arithmetic on a subclass of int or float gives the plain type.
# cpython
class Metres(int):
    pass
class Ratio(float):
    pass
for value in Metres(2) + Metres(3), +Metres(2), abs(Metres(2)), Ratio(1) * 2, +Ratio(1):
    print(type(value).__name__, value)
