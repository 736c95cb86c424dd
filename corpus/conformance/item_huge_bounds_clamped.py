# Slice bounds of any size are fitted to the sequence.
# language: Built-in Types, Common Sequence Operations
big = 99999999999999999999
row = [10, 20, 30]
print(row[-99999999999999999999:big], row[::big], row[::-99999999999999999999], "a\u20acc"[::-1] == "c\u20aca")
