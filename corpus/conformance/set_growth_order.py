# The order of a set follows from its table's size, which depends on how it was filled.
# cpython
numbers = [64, 8, 33, 17, 128, 1, 40, 9, 1000, -5]
grown = set()
for number in numbers:
    grown.add(number)
    print(grown)
print(set(numbers), set(grown), set(dict.fromkeys(numbers)), frozenset(grown), grown.copy())
