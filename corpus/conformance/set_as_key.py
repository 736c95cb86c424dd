# Membership, remove and discard accept a set in place of the equal frozenset.
# language: Built-in Types, Set Types
values = {frozenset([1]), frozenset([2]), frozenset()}
print({1} in values, {3} in values, {2} in frozenset(values))
values.remove({1})
values.discard(set())
print(values == {frozenset([2])})
try:
    values.remove({1})
except KeyError as error:
    print(type(error).__name__, "##", error.args)
