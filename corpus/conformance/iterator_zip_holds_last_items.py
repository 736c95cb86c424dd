# A zip keeps its latest items alive in the tuple that it reuses.
# cpython
class Noisy:
    def __del__(self):
        print("freed")
pairs = zip(map(lambda _: Noisy(), range(1)))
next(pairs)
print("after next")
del pairs
print("after del")
