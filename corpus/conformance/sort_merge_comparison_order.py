# A long list is merged in powersort's order, galloping where one run keeps winning.
# cpython
class Traced:
    def __init__(self, key):
        self.key = key
    def __lt__(self, other):
        log.append((self.key, other.key))
        return self.key < other.key
def runs(shapes):
    items = []
    for shape in shapes:
        for key in range(shape[0], shape[1], shape[2]):
            items.append(Traced(key))
    return items
for shapes in (
    [(0, 200, 2), (1, 141, 2)],
    [(0, 100, 2), (1, 201, 2)],
    [(0, 900, 20), (100, 300, 1), (700, 100, -9), (5, 45, 1), (250, 260, 1), (0, 999, 13)],
    [(0, 300, 1), (20, 280, 7), (500, 400, -1), (0, 40, 1), (450, 490, 1)],
):
    log = []
    runs(shapes).sort()
    print(len(log), hash(tuple(log)))
