# A plain slice takes any number of items, and an extended one exactly as many as it has.
# language: Built-in Types, Mutable Sequence Types
for where in (slice(1, 3), slice(3, 1), slice(None), slice(9, None), slice(None, None, 2), slice(4, 0, -3), slice(0, 0, 2)):
    for new in ([], "ab", (7, 8, 9)):
        items = [0, 1, 2, 3, 4]
        try:
            items[where] = new
        except ValueError:
            print("refused")
        print(items)
    items = [0, 1, 2, 3, 4]
    print(items[where])
    del items[where]
    print(items)
items = [0, 1, 2]
items[1:2] = items
items[::-1] = items
print(items)
