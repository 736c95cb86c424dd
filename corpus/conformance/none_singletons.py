# Calling the type of None or NotImplemented gives the one instance.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
attempt(lambda: type(None)())
attempt(lambda: type(NotImplemented)())
attempt(lambda: type(None)(1))
attempt(lambda: type(NotImplemented)(1))
