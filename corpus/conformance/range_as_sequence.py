# A range has a length, items, slices and members like the list of its values.
# language: Built-in Types, Ranges
for values in (range(4), range(2, 11, 3), range(9, -3, -4), range(3, 3), range(True, 5, True)):
    print(len(values), bool(values), list(values))
    print(list(values[1:]), list(values[::-1]), list(values[5:2]), list(values[-2::2]), "##", values.start, values.stop, values.step)
    if values:
        print(values[0], values[-1])
    print(5 in values, True in values, 5.0 in values, "a" in values, 100000000000000000000 in values)
    print(values.count(1), values.count(1.0))
print(range(2, 11, 3).index(8), range(2, 11, 3).index(8.0))
