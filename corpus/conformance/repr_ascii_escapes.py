# ascii() escapes what is not ASCII in a repr, inside containers too.
# cpython
class Coin:
    def __repr__(self):
        return "Coin<\xa2\u20ac\U0001fa99>"
class Penny(Coin):
    def __str__(self):
        return "a penny"
c = Coin()
p = Penny()
print(str(c) == repr(c), ascii(c), len(repr(c)))
print(p, ascii(p), ascii(object.__str__(p)))
print(ascii([p, (p,), {1: p}, slice(p)]))
