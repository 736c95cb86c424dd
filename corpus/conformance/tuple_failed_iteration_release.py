# When filling a tuple fails, a few items outlive the iterator and many do not.
# cpython
class Noisy:
    def __init__(self, name):
        self.name = name
    def __del__(self):
        print("del", self.name)
class Source:
    def __iter__(self):
        items = []
        for index in range(self.size):
            items.append(Noisy(index))
        items.reverse()
        return iter(items.pop, Noisy("sentinel"))
for size in (7, 8):
    source = Source()
    source.size = size
    try:
        tuple(source)
    except IndexError as error:
        print(error)
