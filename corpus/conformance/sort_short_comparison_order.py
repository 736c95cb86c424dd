# A short list is sorted by finding one run and inserting the rest by bisection.
# cpython
class Traced:
    def __init__(self, key):
        self.key = key
    def __lt__(self, other):
        log.append((self.key, other.key))
        return self.key < other.key
for keys in ([1, 2, 3], [3, 2, 1, 4, 5], [2, 2, 1, 1, 3, 0], [1, 3, 2, 5, 4, 0, 3], [5, 4, 4, 6]):
    log = []
    items = []
    for key in keys:
        items.append(Traced(key))
    items.sort()
    print(log)
