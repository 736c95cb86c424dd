# An augmented assignment changes a mutable item before the store into its tuple fails.
# language: Simple statements, Augmented assignment statements
pair = ([1], 2)
try:
    pair[0] += [3]
except TypeError:
    print("refused")
print(pair)
