# A key function sees the list empty, and adding to it raises ValueError.
# cpython
items = [2, 1]
def key(item):
    print(len(items))
    items.append(0)
    return item
try:
    print(items.sort(key=key))
except Exception as error:
    print(type(error).__name__, error)
print(items)
