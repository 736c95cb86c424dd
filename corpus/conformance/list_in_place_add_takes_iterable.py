# A list's += takes any iterable and keeps the list, while + takes only a list.
# language: Built-in Types, Mutable Sequence Types
items = alias = [1]
items += "ab"
items *= 2
print(alias)
try:
    print(items + (1,))
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
