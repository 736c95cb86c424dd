# An operator that mixes set and frozenset gives the type of the left operand.
# language: Built-in Types, Set Types
for result in {1} | frozenset([2]), frozenset([1]) & {1}, frozenset([1]) ^ {2}, {1} - frozenset():
    print(type(result).__name__, sorted(result))
