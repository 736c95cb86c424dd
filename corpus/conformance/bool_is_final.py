# bool cannot be subclassed.
# language: Built-in Functions, bool
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, "##", repr(str(error)))
attempt(lambda: type("Sub", (bool,), {}))
