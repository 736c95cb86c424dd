# Extending asks the iterable for a hint, slice assignment asks its iterator, and tuple asks neither.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
class Cursor:
    def __iter__(self):
        print("cursor iter")
        return self
    def __next__(self):
        raise StopIteration
    def __length_hint__(self):
        print("cursor hint")
        return 0
class Source:
    def __iter__(self):
        print("iter")
        return Cursor()
    def __length_hint__(self):
        print("hint")
        return hint
hint = 3
list(Source())
tuple(Source())
[][:] = Source()
hint = 9223372036854775807
attempt(lambda: [1].extend(Source()))
attempt(lambda: [].extend(Source()))
