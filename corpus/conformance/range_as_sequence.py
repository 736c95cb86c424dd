# A range has a length, items, slices and a reverse like the list of its values.
# language: Built-in Types, Ranges
for values in (range(4), range(2, 11, 3), range(9, -3, -4), range(3, 3), range(True, 5, True)):
    print(values, len(values), bool(values), list(values), list(values.__reversed__()))
    print(values[1:], values[::-1], values[5:2], values[-2::2], values.start, values.stop, values.step)
    if values:
        print(values[0], values[-1])
    print(5 in values, True in values, 5.0 in values, "a" in values, 100000000000000000000 in values)
    print(values.count(1), values.count(1.0), iter(values).__length_hint__())
print(range(2, 11, 3).index(8), range(2, 11, 3).index(8.0))
