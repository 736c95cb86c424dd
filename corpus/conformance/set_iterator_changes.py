# A set's iterator fails for good once the size has changed.
# cpython
import operator
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
values = {1, 2, 3}
walker = iter(values)
print(next(walker), operator.length_hint(walker))
values.add(4)
attempt(lambda: next(walker))
values.discard(4)
attempt(lambda: next(walker))
print(operator.length_hint(walker))
