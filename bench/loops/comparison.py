class Key:
    def __init__(self, rank):
        self.rank = rank
    def __lt__(self, other):
        return self.rank < other.rank
    def __eq__(self, other):
        return self.rank == other.rank
keys = []
for i in range(2000):
    keys.append(Key(hash((i, 1))))
found = 0
for turn in range(100):
    row = list(keys)
    row.sort()
    found += row.count(keys[turn]) + row.index(keys[turn])
print(found)
