# The __call__ of a built-in function checks that keywords are strs before it refuses them.
# cpython
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)
attempt(lambda: len.__call__(**{None: 0}))
attempt(lambda: dir.__call__(**{None: 0}))
