# The targets of a comprehension do not change names outside it.
# language: Expressions, Displays for lists, sets and dictionaries
x = "outer"
print([(x, y) for x in range(3) if x for y in range(x)], x)
