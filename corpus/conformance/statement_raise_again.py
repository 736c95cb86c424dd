# A bare raise raises the exception that is being handled, or else a RuntimeError.
# language: Simple statements, The raise statement
def again():
    raise
def attempt(action):
    try:
        action()
    except BaseException as e:
        print(type(e).__name__, "##", repr(str(e)))
def nested():
    try:
        raise KeyError(2)
    except KeyError:
        again()
attempt(again)
attempt(nested)
