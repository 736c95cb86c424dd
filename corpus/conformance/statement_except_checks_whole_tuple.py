# An except clause refuses a tuple that holds anything but exception classes, even after a match.
# cpython
def attempt(action):
    try:
        action()
    except BaseException as e:
        print(type(e).__name__, e, repr(e.__cause__), repr(e.__context__))
def bad_handler():
    try:
        raise KeyError(1)
    except (KeyError, 5):
        print("not reached")
attempt(bad_handler)
