class Key:
    def __hash__(self):
        return 0

    def __eq__(self, other):
        if steps:
            steps.pop()
            keys.add(8)
        return False


steps = []
keys = set()
keys.add(0)
keys.add(Key())
keys.discard(0)
steps.append(1)
keys.add(Key())
print(len(keys), len(list(keys)))
