# The operator |= on a dict takes a mapping or an iterable of pairs.
# language: Built-in Types, Mapping Types
table = alias = {"a": 1}
table |= [("b", 2)]
table |= {"a": 3}
print(alias)
