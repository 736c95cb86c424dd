# Numbers that compare equal are one key of a dict.
# language: Built-in Types, Mapping Types
table = {1: "int"}
table[1.0] = "float"
table[True] = "bool"
table[-1] = "minus one"
table[-2] = "minus two"
table[-0.0] = "negative zero"
table[0] = "zero"
print(len(table), table[1], table[-1], table[-2], table[0.0], "##", table)
