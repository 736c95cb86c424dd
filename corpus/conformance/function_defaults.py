# __defaults__ fills the last parameters, and can be replaced.
# language: Data model, User-defined functions
def triple(a, b=2, c=3):
    return (a, b, c)
print(triple(1), triple(1, 5), triple.__defaults__)
triple.__defaults__ = (6, 7, 8, 9)
print(triple(), triple(0))
triple.__defaults__ = None
try:
    triple(1)
except TypeError:
    print(triple.__defaults__)
