# any stops at the first true item and returns a bool.
# language: Built-in Functions, any
items = iter([0, "yes", 3])
print(any(items), list(items), any([]))
