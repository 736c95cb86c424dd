# The comparison methods of float decline a str, and those of int a float.
# cpython
print((1.0).__lt__("a"), (1).__lt__(2.0))
