# float() says what is wrong with its arguments.
# cpython
def attempt(action):
    try:
        print(ascii(action()))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))
class Float(float):
    pass
attempt(lambda: float())
attempt(lambda: float(1, 2))
attempt(lambda: Float(1, 2))
attempt(lambda: float(None))
