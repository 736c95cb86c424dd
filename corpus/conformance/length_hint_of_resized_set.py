# A set iterator's hint is 0 once the set's size has changed.
# cpython
import operator
def try1(f, a):
    try:
        print(repr(f(a)))
    except Exception as e:
        print(type(e).__name__, e)
hint = operator.length_hint
members = set([1, 2])
it = iter(members)
members.discard(1)
print(hint(it))
try1(next, it)
