# filter keeps the items for which its function, or the item itself for None, is true.
# language: Built-in Functions, filter
print(list(filter(None, [0, 1, "", "a", [], None])), list(filter(lambda n: [n] * (n % 2), range(5))))
