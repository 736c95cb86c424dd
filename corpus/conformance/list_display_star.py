# A starred item in a list, tuple or set display is replaced by its items.
# language: Expressions, Displays for lists, sets and dictionaries
print([*"ab", 0, *range(2)], (*[1], 2), sorted({*[2, 1], 1}))
try:
    print([*None])
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
