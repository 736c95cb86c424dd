# A bad pair is reported with its position, and a source that changes size stops the update.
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
class Key:
    def __hash__(self):
        return 1
    def __eq__(self, other):
        source[2] = 0
        return False
source = {Key(): 0}
attempt(lambda: {Key(): 0}.update(source))
