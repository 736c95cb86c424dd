# split without a separator splits at runs of whitespace and gives no empty pieces.
# language: Built-in Types, String Methods
print(" a\tb \n c ".split(), "".split(), " a b  c ".split(None, 1), ascii("a\u2003b".split()))
