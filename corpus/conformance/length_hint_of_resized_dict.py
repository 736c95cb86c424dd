# A dict iterator's hint is 0 while the size differs, and for good once a step has failed.
# cpython
import operator
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
hint = operator.length_hint
table = {1: 1, 2: 2}
it = iter(table)
table[3] = 3
print(hint(it))
del table[3]
print(hint(it), next(it))
table[4] = 4
try1(next, it)
del table[4]
print(hint(it))
try1(next, it)
