# In a dict display a later ** or key replaces an earlier value, and keys need not be strs.
# language: Expressions, Dictionary displays
print({"a": 1, **{"a": 2, 3: 4}, 3: 5})
try:
    print({**[("a", 1)]})
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
