# Ranges are equal when they have the same values.
# language: Built-in Types, Ranges
ranges = [range(0), range(5, 5, 2), range(1, 2), range(1, 5, 9), range(0, 6, 2), range(0, 5, 2), range(0, 9, 3)]
for left in ranges:
    row = []
    for right in ranges:
        row.append((left == right, left != right, left != right or hash(left) == hash(right)))
    print(row, left == list(left))
