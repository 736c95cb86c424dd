# all stops at the first false item and returns a bool.
# language: Built-in Functions, all
items = iter([1, "", 3])
print(all(items), list(items), all([]))
