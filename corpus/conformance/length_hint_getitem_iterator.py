# The iterator over __getitem__ asks its sequence for the length each time.
# cpython
import operator
def drain(source):
    it = iter(source)
    counts = [operator.length_hint(it, -1)]
    for i in range(3):
        next(it, None)
        counts.append(operator.length_hint(it, -1))
    print(type(it).__name__, counts)
class Unsized:
    def __getitem__(self, i):
        return "ab"[i]
class Sized(Unsized):
    def __len__(self):
        print("len asked")
        return 5
drain(Unsized())
drain(Sized())
print(iter(Unsized()).__length_hint__(), operator.length_hint(iter([1].pop, 1), -1))
