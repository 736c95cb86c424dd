# A slice of a range is a range with fitted bounds, and its iterators count what remains.
# cpython
for values in (range(4), range(2, 11, 3), range(9, -3, -4), range(3, 3), range(True, 5, True)):
    print(values, values[1:], values[::-1], values[5:2], values[-2::2])
    print(list(values.__reversed__()), iter(values).__length_hint__())
