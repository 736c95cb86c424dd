# Two exceptions with fields of their own cannot be combined, while one with fields mixes with any other.
# cpython
kinds = (ValueError, KeyError, MemoryError, StopIteration, NameError, OSError, UnicodeEncodeError, UnicodeDecodeError)
for left in kinds:
    row = []
    for right in kinds:
        try:
            row.append(type("Both", (left, right), {}).__base__.__name__)
        except TypeError as problem:
            row.append(len(str(problem)))
    print(row)
class Mixed(KeyError, StopIteration):
    pass
print(Mixed("a").value, Mixed("a"))
