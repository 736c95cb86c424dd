# An empty dict's pop does not hash its key.
# cpython
def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: {}.pop([]))
