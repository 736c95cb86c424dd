# iter with two arguments calls until the sentinel or StopIteration, and then stays exhausted.
# language: Built-in Functions, iter
values = [4, 3, 2, 1]
cursor = iter(values.pop, 3)
print(list(cursor), list(cursor), values)
cursor = iter(iter([1, 2]).__next__, None)
print(list(cursor), next(cursor, "end"))
cursor = iter(values.pop, None)
try:
    list(cursor)
except IndexError:
    values.append(9)
    print(next(cursor))
