# Of several equal extremes, min and max return the first.
# language: Built-in Functions, max
print(max(1, 1.0, True), min([1.0, 1]), max("ab", "cd", "e", key=len))
