# Comparing tuples 100,000 deep is a RecursionError unless identity or an earlier item settles it.
# cpython
left = ()
right = ()
for i in range(100000):
    left = (left, i)
    right = (right, i)
try:
    print(left == right)
except RecursionError as e:
    print(type(e).__name__)
print(left == left, (1, left) < (2, right), [left] == [left], [left, 0] == [right])
