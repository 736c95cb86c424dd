# Tables keep each key's first hash through growth and copying.
# cpython
class Key:
    def __init__(self, tag, code):
        self.tag = tag
        self.code = code
    def __hash__(self):
        print("hash", self.tag)
        return self.code
    def __eq__(self, other):
        print("eq", self.tag, other.tag)
        return True
first = Key("first", -8)
table = {first: 1}
for i in range(5000):
    table[i] = i
print("grown")
copied = table.copy()
members = set(table)
merged = {"other": 0}
merged.update(table)
print(len(copied), len(frozenset(members)), len(merged), copied == table)
first.code = -9
print(first in table, first in members, first in list(table))
first.code = -8
print(table.pop(first), len(table))
