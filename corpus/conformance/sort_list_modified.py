# A list looks empty while it is sorted, and growing it is an error that drops what was added.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Noisy:
    def __del__(self):
        print("released")
class Meddler:
    def __lt__(self, other):
        print(len(items))
        change()
        return False
def add_and_remove():
    items.append(1)
    items.pop()
for change in (
    lambda: items.append(Noisy()),
    add_and_remove,
    lambda: items.clear(),
    lambda: items.extend([]),
    lambda: items.extend(iter([])),
    lambda: items.extend(iter(int, 0)),
    lambda: items.__delitem__(slice(None)),
    lambda: items.sort(),
):
    items = [Meddler(), Meddler()]
    attempt(items.sort)
    print(len(items))
