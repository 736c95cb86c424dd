# Unpacking asks for one item more than it needs, and no further.
# cpython
items = iter(range(6))
try:
    a, b = items
except ValueError:
    print(list(items))
