# An update stops when a comparison changes the size of its source.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
class Key:
    def __hash__(self):
        return 1
    def __eq__(self, other):
        source[2] = 0
        return False
source = {Key(): 0}
attempt(lambda: {Key(): 0}.update(source))
