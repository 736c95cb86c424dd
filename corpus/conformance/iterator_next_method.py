# A built-in iterator's __next__ gives each item, and then raises StopIteration.
# language: Built-in Types, Iterator Types
cursor = iter([1, 2])
print(cursor.__next__(), cursor.__next__(), iter(cursor) is cursor)
try:
    cursor.__next__()
except StopIteration:
    print("exhausted")
