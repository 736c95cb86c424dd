# An exhausted list iterator stays so, and only a reverse one that ran off the front keeps its list.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
items = [1]
forward = iter(items)
print(list(forward))
items.append(2)
print(list(forward), forward.__length_hint__())
backward = items.__reversed__()
print(backward.__length_hint__())
items.pop()
print(backward.__length_hint__(), list(backward))
forward = iter([Noisy("forward")])
backward = [Noisy("backward")].__reversed__()
print(len(list(forward)), len(list(backward)))
del backward
print("end")
