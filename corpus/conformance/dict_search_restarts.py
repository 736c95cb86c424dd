# A search starts again when a comparison removes the stored key or rebuilds the table.
# cpython
class Key:
    def __hash__(self):
        return 1
    def __eq__(self, other):
        print("eq", len(table))
        if actions:
            actions.pop()()
        return False
def grow():
    for number in range(10, 20):
        table[number] = 0
def churn():
    for number in range(5):
        table[2] = 0
        del table[2]
for action in [grow, churn, lambda: table.clear(), lambda: table.popitem(), lambda: table.setdefault(2)]:
    table = {Key(): 0}
    actions = [action]
    table[Key()] = 1
    print(len(table))
