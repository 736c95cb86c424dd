# sum makes up for the rounding of floats.
# cpython
print(sum([0.1] * 10), sum([1e100, 1.0, -1e100]), sum([2**62, 2**62, 1]), sum([1, 0.5, True]))
