# The error of an unsupported operator names its symbol and both types.
# cpython
import operator
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: None + 1)
attempt(lambda: None ** 1)
attempt(lambda: divmod(None, 1))
attempt(lambda: pow(None, 1, 2))
attempt(lambda: operator.ilshift(None, 1))
attempt(lambda: operator.ipow(None, 1))
