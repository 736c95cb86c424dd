# iter with two arguments calls until the sentinel or a StopIteration, and then stays exhausted.
# language: Built-in Functions, iter
values = [4, 3, 2, 1]
cursor = iter(values.pop, 3)
print(list(cursor), list(cursor), values)
source = iter([1, 2])
cursor = iter(lambda: next(source), None)
print(list(cursor), next(cursor, "end"))
cursor = iter(values.pop, None)
try:
    list(cursor)
except IndexError:
    values.append(9)
    print("passed on", "##", next(cursor, None))
