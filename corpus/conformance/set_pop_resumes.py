# pop goes on from the slot after the one that it last emptied.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
values = set([1, 3, 5])
print(values.pop(), values.pop())
values.add(0)
values.add(2)
print(values.pop(), values.pop(), values.pop())
attempt(lambda: values.pop())
