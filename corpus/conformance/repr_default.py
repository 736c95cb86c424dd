# The default repr names the module and the class, and the default str is that repr.
# cpython
class Coin:
    def __repr__(self):
        return "Coin<\xa2\u20ac\U0001fa99>"
class Penny(Coin):
    def __str__(self):
        return "a penny"
def loud():
    return "from the instance"
p = Penny()
p.__str__ = loud
print(p, p.__str__())
del Penny.__str__
del Coin.__repr__
print(repr(p)[:28], repr(p)[-1], str(p) == object.__repr__(p))
