# An augmented assignment changes a set in place, and replaces a frozenset.
# language: Built-in Types, Set Types
changed = alias = {1, 2}
changed |= {3}
changed -= {1}
changed ^= {2, 4}
changed &= {3, 4, 5}
frozen = before = frozenset([1])
frozen |= {2}
print(sorted(alias), sorted(before), sorted(frozen))
