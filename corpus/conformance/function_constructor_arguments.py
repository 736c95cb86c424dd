# types.FunctionType checks the number and the types of its arguments.
# cpython
import types
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: types.FunctionType())
attempt(lambda: types.FunctionType(1))
attempt(lambda: types.FunctionType(None, 2))
attempt(lambda: types.FunctionType(1, 2, 3, 4, 5, 6, 7))
