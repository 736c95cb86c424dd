# Comparing cyclic dicts is a RecursionError.
# cpython
p = {}
p[0] = p
q = {}
q[0] = q
try:
    print(p != q)
except RecursionError as e:
    print(type(e).__name__)
