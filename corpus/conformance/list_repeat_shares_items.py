# Repetition copies references, and a count below one gives an empty sequence.
# language: Built-in Types, Common Sequence Operations
rows = [[]] * 2
rows[0].append(1)
print(rows, [1] * -1, 0 * (1,), repr("ab" * -3), 2 * b"x")
try:
    print([1] * 2.0)
except Exception as error:
    print(type(error).__name__, "##", repr(str(error)))
