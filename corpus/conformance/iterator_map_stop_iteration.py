# A StopIteration from the function of a map ends the loop that reads it.
# cpython
def check(item):
    if item == 2:
        raise StopIteration
    return item
items = map(check, [1, 2, 3])
print(list(items), list(items))
