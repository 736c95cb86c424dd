# A dict comprehension evaluates each key before its value.
# language: Expressions, Dictionary displays
def note(value):
    print(value)
    return value
print({note(key): note(key * 2) for key in "ab"})
