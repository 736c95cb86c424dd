# The key function is called once for each item, in order, before any comparison.
# language: Built-in Functions, sorted
def key(item):
    print("key", item)
    return -item
print(sorted([1, 3, 2], key=key), sorted([5], key=key))
