# A set may be its own operand.
# language: Built-in Types, Set Types
values = {1, 2}
values.update(values)
values.intersection_update(values)
print(len(values), values.isdisjoint(values), values.union(values) == values)
values.symmetric_difference_update(values)
print(values, values.isdisjoint(values))
values.add(1)
values.difference_update(values)
print(values)
