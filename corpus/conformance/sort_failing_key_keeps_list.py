# A key function that raises leaves the list as it was.
# cpython
items = [2, 1, 0]
try:
    print(items.sort(key=lambda item: 1 / item, reverse=True))
except Exception as error:
    print(type(error).__name__, error)
print(items)
