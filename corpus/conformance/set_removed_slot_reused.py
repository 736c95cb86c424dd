# A new key takes the last removed slot that its search passed.
# cpython
values = set([0, 8, 16, 24])
values.discard(0)
values.discard(8)
values.add(32)
print(values)
values.difference_update([16, 24])
values.add(40)
print(values, values.copy())
