# A chained comparison evaluates each operand at most once, and stops at the first false result.
# language: Expressions, Comparisons
def note(value):
    print("evaluate", value)
    return value
print(note(1) < note(2) < note(3))
print(note(2) < note(1) < note(3))
