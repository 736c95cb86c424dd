# Keyword arguments fill the parameters that they name, in any order.
# language: Expressions, Calls
def place(x, y, z=3):
    return x, y, z
print(place(y=2, x=1), place(1, z=5, y=4))
