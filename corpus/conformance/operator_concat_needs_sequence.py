# operator.concat takes sequences only, and asks a built-in sequence before the reflected method.
# cpython
import operator
class Row:
    def __getitem__(self, index):
        return index
    def __add__(self, other):
        return "add"
    def __radd__(self, other):
        return "radd"
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: operator.concat(1, 2))
attempt(lambda: operator.concat([1], Row()))
attempt(lambda: operator.concat(Row(), [1]))
attempt(lambda: operator.iconcat(Row(), [1]))
