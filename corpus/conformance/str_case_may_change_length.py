# upper and lower follow Unicode's full mappings, with the final form of sigma.
# language: Built-in Types, String Methods
print(ascii(["Stra\xdfe".upper(), "\u0130".lower(), "\u039f\u03a3 \u03a3".lower(), "aB1".lower()]))
