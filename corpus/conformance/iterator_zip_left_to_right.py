# zip takes items from left to right, and stops at the first iterable that ends.
# language: Built-in Functions, zip
first, second = iter([1, 2, 3]), iter([1, 2, 3])
print(list(zip(first, "a")), list(first))
print(list(zip("a", second)), list(second), list(zip()))
