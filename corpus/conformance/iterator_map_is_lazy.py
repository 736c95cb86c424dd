# map calls its function only when an item is asked for, with one item of each iterable.
# language: Built-in Functions, map
def add(a, b):
    print("add", a, b)
    return a + b
sums = map(add, [1, 2, 3], [10, 20])
print("made")
print(next(sums), list(sums))
