# A search starts again when a comparison changes the slot, but an equal key is still not added.
# cpython
class Key:
    def __hash__(self):
        return 1
    def __eq__(self, other):
        print("eq", len(values))
        if actions:
            actions.pop()()
        return answer
for answer in [False, True]:
    for action in [lambda: values.clear(), lambda: values.pop(), lambda: values.update([2, 3, 4, 5, 6])]:
        for operation in [set.add, set.discard, set.__contains__]:
            values = {Key()}
            actions = [action]
            print(operation(values, Key()), len(values))
