# The union of two dicts keeps the left's order and takes the right's values.
# language: Built-in Types, Mapping Types
print({"a": 1, "b": 2} | {"c": 3, "a": 4})
try:
    print({} | [("a", 1)])
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
