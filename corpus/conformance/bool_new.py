# bool.__new__ gives the truth of its argument.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
attempt(lambda: bool.__new__(bool, 3))
