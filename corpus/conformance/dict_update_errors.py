# A source that dict cannot read is reported with the position of its bad pair.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
class BadKeys:
    def keys(self):
        return 1
attempt(lambda: dict(BadKeys()))
attempt(lambda: dict([(1, 2), (3,)]))
attempt(lambda: dict(1))
try:
    dict([(1, 2), 3])
except TypeError as error:
    print(error, error.__notes__)
