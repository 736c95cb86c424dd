# indices fits a slice to a length of any size.
# language: Data model, Slice objects
huge = 100000000000000000000
for bounds in (slice(None), slice(None, None, -1), slice(-2, 9), slice(-9, -9, -2), slice(9, 2, -1), slice(1, huge, huge)):
    print(bounds.indices(0), bounds.indices(5), bounds.indices(huge))
print("##", slice(True).indices(True), slice(True, huge, huge).indices(5))
