# An exhausted list iterator stays so when its list grows.
# cpython
items = [1]
forward = iter(items)
print(list(forward))
items.append(2)
print(list(forward), forward.__length_hint__())
backward = items.__reversed__()
print(backward.__length_hint__())
items.pop()
print(backward.__length_hint__(), list(backward))
