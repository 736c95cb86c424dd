# In *= a sequence on the right is repeated by an int, but not by an instance of a class.
# cpython
import operator
class Count:
    def __index__(self):
        return 2
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: operator.imul(2, [0]))
attempt(lambda: operator.imul(Count(), [0]))
